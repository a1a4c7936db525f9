// Builds the neutral GPU kernel for one launch.
#ifndef STENCIL_PASSES_KERNEL_GPU_KERNEL_H
#define STENCIL_PASSES_KERNEL_GPU_KERNEL_H

#include "passes/kernel/kernels.h"

// Returns why there can be none, or null.
const char *kernel_gpu_build(struct nest *nest, struct kernels *kernels,
                             const struct gpu_shape *shape, LLVMModuleRef module);

#endif
