// Builds all the code of a nest that does not run at its launch site.
#ifndef STENCIL_PASSES_KERNELS_H
#define STENCIL_PASSES_KERNELS_H

#include "passes/words.h"

struct kernel_image {
  const struct gpu_target *target;
  struct gpu_image image;
};

struct kernels {
  struct words words;
  int kernel_words, inspector_words;

  LLVMModuleRef cpu, gpu; // not yet optimised; the second may be null
  // Names in the CPU module, or null.
  const char *by_level[STENCIL_CPU_LEVELS], *streaming[STENCIL_CPU_LEVELS], *inspector, *combiner;
  const char *entry; // of the GPU kernel

  LIST(struct kernel_image) images; // one for each target, built or not
};

void kernels_build(struct nest *nest, struct kernels *kernels);
void kernels_build_images(struct nest *nest, struct kernels *kernels);
void kernels_free(struct kernels *kernels);

// Its parts.

// A stencil_kernel.
void kernel_cpu_build(struct nest *nest, struct kernels *kernels, const char *name,
                      enum stencil_cpu_level level, bool streams);
// The neutral kernel. Returns why there can be none, or null.
const char *kernel_gpu_build(struct nest *nest, struct kernels *kernels);
// A stencil_inspector.
LLVMValueRef inspector_build(struct nest *nest, struct kernels *kernels, const char *name);

#endif
