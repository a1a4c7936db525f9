// Histograms on a GPU. A group combines its updates in local memory where an array has bins there,
// and then adds those that have changed to the array.
#ifndef STENCIL_PASSES_KERNEL_GPU_BINS_H
#define STENCIL_PASSES_KERNEL_GPU_BINS_H

#include "passes/kernel/gpu/group.h"

LLVMValueRef bins_identity(const struct array *array, LLVMTypeRef type);

// All threads must come to these, before and after the points.
void bins_clear(struct group *group);
void bins_flush(const struct group *group);

// Combines a value into the element at this host address.
void bins_update(const struct group *group, const struct array *array, LLVMValueRef address,
                 LLVMValueRef value);

#endif
