// The marching form of a GPU kernel, for windows in three dimensions: a group marches along z.
#ifndef STENCIL_PASSES_KERNEL_GPU_MARCH_H
#define STENCIL_PASSES_KERNEL_GPU_MARCH_H

#include "passes/kernel/gpu/group.h"

void march_build(struct group *group);

#endif
