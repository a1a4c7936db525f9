// Relabels an AMDGPU code object for a family of chips as one for a chip of that family.
#ifndef STENCIL_RT_DRIVER_HSACO_H
#define STENCIL_RT_DRIVER_HSACO_H

#include <stdbool.h>
#include <stddef.h>

// `member` counts from zero. Returns false, having changed nothing, if the family has no such
// member or the code is for no known family.
bool hsaco_relabel(unsigned char *code, size_t size, int member);

#endif
