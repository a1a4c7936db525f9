// All that the compiler knows of the host's architecture. Each has one file that defines `arch`.
#ifndef STENCIL_TARGETS_ARCH_ARCH_H
#define STENCIL_TARGETS_ARCH_ARCH_H

#include "rt/abi/nest.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// The instructions that one variant of a CPU kernel may use. Each level has those before it.
struct arch_level {
  const char *name;
  const char *sign;     // the feature that shows a function to have this level
  const char *features; // that it adds to the function's, each after a comma
  const char *tuning;   // a processor, or null
  int vector_bytes;
  char vector_abi; // its letter in the names of libmvec
  bool gains_by_bypassing;
  bool is_slow_to_build; // so a long nest goes without
};

struct arch {
  const char *triple, *processor;
  const char *features; // of a function that names none
  const char *syntax;   // the directive for that of LLVM's assembly
  struct arch_level levels[STENCIL_CPU_LEVELS];
  LLVMTypeKind long_double;

  // Intrinsics: one orders the stores that bypass the caches, and one reads the exception flags.
  const char *store_fence, *flags_reader;

  // In bits: the narrowest lanes that can be multiplied, and that are better ordered as signed.
  unsigned narrowest_product, narrowest_signed_order;

  // Where C leaves the result open, a GPU copies the host's: that of lrint and lround out of range,
  // and FP_ILOGB0 and FP_ILOGBNAN.
  int64_t long_below, long_above, long_of_nan, ilogb_of_zero, ilogb_of_nan;

  // Whether llvm.fmuladd of this type rounds once. Each feature is followed by a comma.
  bool (*fuses)(const char *features, LLVMTypeKind kind);
};

extern const struct arch arch;

#endif
