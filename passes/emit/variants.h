// Builds each kernel that the plan of a nest asks for, and the images of those for GPUs.
#ifndef STENCIL_PASSES_EMIT_VARIANTS_H
#define STENCIL_PASSES_EMIT_VARIANTS_H

#include "passes/kernel/kernels.h"

void kernels_build(struct nest *nest, struct kernels *kernels);
// The images are built in the background between these two.
void kernels_start_images(struct nest *nest, struct kernels *kernels);
void kernels_finish_images(struct kernels *kernels);
// The module of a GPU kernel, or null if it has none or shares that of an earlier kind.
LLVMModuleRef kernels_own_module(const struct kernels *kernels, enum stencil_gpu_role role,
                                 enum stencil_image_kind kind);
void kernels_free(struct kernels *kernels);

#endif
