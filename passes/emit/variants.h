// Builds each kernel that the plan of a nest asks for.
#ifndef STENCIL_PASSES_EMIT_VARIANTS_H
#define STENCIL_PASSES_EMIT_VARIANTS_H

#include "passes/kernel/kernels.h"

void variants_build(struct nest *nest, struct kernels *kernels);
// The module of a GPU kernel, or null if it has none or shares that of an earlier kind.
LLVMModuleRef variants_own_module(const struct kernels *kernels, enum gpu_variant which,
                                  enum stencil_image_kind kind);
void variants_free(struct kernels *kernels);

#endif
