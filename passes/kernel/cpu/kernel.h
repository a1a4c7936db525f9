// Builds a stencil_kernel, in the CPU module.
#ifndef STENCIL_PASSES_KERNEL_CPU_KERNEL_H
#define STENCIL_PASSES_KERNEL_CPU_KERNEL_H

#include "passes/kernel/kernels.h"

void kernel_cpu_build(struct nest *nest, struct kernels *kernels, const char *name,
                      enum stencil_cpu_level level, enum stencil_variant_flag flags);

// Builds the nest's stencil_adder.
LLVMValueRef kernel_cpu_build_adder(struct nest *nest, LLVMModuleRef module, const char *name);

#endif
