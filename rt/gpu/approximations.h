#ifndef STENCIL_RT_GPU_APPROXIMATIONS_H
#define STENCIL_RT_GPU_APPROXIMATIONS_H

#include "rt/abi/parts.h"

#include <stdbool.h>

// Whether the program has a nest whose bits on a GPU are not those on the CPU. Only then does it
// have this part.
PART(approximations) bool approximations_are_linked(void);

#endif
