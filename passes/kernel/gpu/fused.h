// Builds the neutral GPU kernel for several time steps.
#ifndef STENCIL_PASSES_KERNEL_GPU_FUSED_H
#define STENCIL_PASSES_KERNEL_GPU_FUSED_H

#include "passes/kernel/kernels.h"

// Returns why there can be none, or null.
const char *fused_build(struct nest *nest, struct kernels *kernels, const struct gpu_shape *shape,
                        LLVMModuleRef module);

#endif
