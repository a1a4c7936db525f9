// Loads a GPU group's windows, with their halos, into local memory.
#ifndef STENCIL_PASSES_KERNEL_GPU_STAGING_H
#define STENCIL_PASSES_KERNEL_GPU_STAGING_H

#include "passes/kernel/gpu/group.h"

// Ends with a barrier, if there are windows. Returns null if none is bordered, and otherwise an i1,
// the same in all threads, that says that this group must do without those.
LLVMValueRef staging_load(struct group *group);

// What an access with a window reads at the current point.
LLVMValueRef staging_read(struct group *group, const struct access *access);

#endif
