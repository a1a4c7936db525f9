// The neutral GPU kernel for a sequence of launches, with the arguments of rt/abi/sequence.h.
#ifndef STENCIL_PASSES_KERNEL_GPU_SEQUENCE_H
#define STENCIL_PASSES_KERNEL_GPU_SEQUENCE_H

#include "passes/kernel/kernels.h"

// `nest` owns the sequence, and the other nests have been emitted. Fails if the kernel would need
// too many values, or too wide ones.
bool sequence_build(struct nest *nest, struct kernels *kernels, enum stencil_image_kind kind,
                    LLVMModuleRef module);

#endif
