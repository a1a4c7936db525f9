// Builds a stencil_inspector, in the CPU module.
#ifndef STENCIL_PASSES_KERNEL_INSPECTOR_H
#define STENCIL_PASSES_KERNEL_INSPECTOR_H

#include "passes/kernel/kernels.h"

LLVMValueRef inspector_build(struct nest *nest, struct kernels *kernels, const char *name);

#endif
