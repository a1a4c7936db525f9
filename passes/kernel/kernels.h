// All the code of a nest that does not run at its launch site.
#ifndef STENCIL_PASSES_KERNEL_KERNELS_H
#define STENCIL_PASSES_KERNEL_KERNELS_H

#include "passes/kernel/words.h"
#include "rt/abi/sequence.h"

struct kernel_image {
  const struct gpu_target *target;
  enum gpu_variant which;
  const struct product *image;
};

struct cpu_variant {
  const char *name; // in the CPU module
  int flags, level; // as in struct stencil_variant
};

struct argument_table {
  LIST(struct stencil_argument) uses;
  int buffers, words;
};

struct kernels {
  struct words words;
  int kernel_words, inspector_words;

  // Not yet optimised. Targets with the same shape share a module, and one without has none.
  LLVMModuleRef cpu, gpu[GPU_VARIANTS][STENCIL_IMAGE_KINDS];
  LIST(struct cpu_variant) cpu_variants;
  const char *inspector, *combiner, *adder; // names in the CPU module, or null
  const char *entries[GPU_VARIANTS];
  LIST(int32_t) steady_words;                           // of the fused kernel
  struct argument_table arguments[STENCIL_IMAGE_KINDS]; // of a sequence's

  LIST(struct kernel_image) images; // one for each target and kernel, built or not
  const char *prefix;               // of the symbols of the CPU module
  LIST(const struct product *) assembly;
  bool is_repeat; // an earlier nest has that assembly
};

#endif
