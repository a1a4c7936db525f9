// Gives each point of the grid its own copy of a scratch array, in the workspace.
#ifndef STENCIL_PASSES_KERNEL_GPU_SCRATCH_H
#define STENCIL_PASSES_KERNEL_GPU_SCRATCH_H

#include "passes/kernel/gpu/group.h"

// Where an access of the current point goes.
LLVMValueRef scratch_pointer(struct group *group, const struct access *access);

#endif
