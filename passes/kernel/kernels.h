// Builds all the code of a nest that does not run at its launch site.
#ifndef STENCIL_PASSES_KERNEL_KERNELS_H
#define STENCIL_PASSES_KERNEL_KERNELS_H

#include "passes/kernel/words.h"

struct kernel_image {
  const struct gpu_target *target;
  enum stencil_gpu_role role;
  struct gpu_image image;
};

struct kernels {
  struct words words;
  int kernel_words, inspector_words;

  // Not yet optimised. Targets with the same shape share a module, and one without has none.
  LLVMModuleRef cpu, gpu[STENCIL_GPU_ROLES][STENCIL_IMAGE_KINDS];
  // Names in the CPU module, or null.
  const char *by_level[STENCIL_CPU_LEVELS], *streaming[STENCIL_CPU_LEVELS], *inspector, *combiner;
  const char *entries[STENCIL_GPU_ROLES];
  LIST(int32_t) steady_words; // of the fused kernel

  LIST(struct kernel_image) images; // one for each target and kernel, built or not
  LIST(struct gpu_request) requests;
  struct gpu_batch *batch;
};

void kernels_build(struct nest *nest, struct kernels *kernels);
// The images are built in the background between these two.
void kernels_start_images(struct nest *nest, struct kernels *kernels);
void kernels_finish_images(struct kernels *kernels);
// The module of a GPU kernel, or null if it has none or shares that of an earlier kind.
LLVMModuleRef kernels_own_module(const struct kernels *kernels, enum stencil_gpu_role role,
                                 enum stencil_image_kind kind);
void kernels_free(struct kernels *kernels);

// Its parts.

// A stencil_kernel.
void kernel_cpu_build(struct nest *nest, struct kernels *kernels, const char *name,
                      enum stencil_cpu_level level, bool streams);
// The neutral kernels. They return why there can be none, or null.
const char *kernel_gpu_build(struct nest *nest, struct kernels *kernels,
                             const struct gpu_shape *shape, LLVMModuleRef module);
const char *kernel_fused_build(struct nest *nest, struct kernels *kernels,
                               const struct gpu_shape *shape, LLVMModuleRef module);
// A stencil_inspector.
LLVMValueRef inspector_build(struct nest *nest, struct kernels *kernels, const char *name);

#endif
