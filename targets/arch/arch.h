// All that the compiler knows of the host's architecture. Each has one file with its table.
#ifndef STENCIL_TARGETS_ARCH_ARCH_H
#define STENCIL_TARGETS_ARCH_ARCH_H

#include "rt/abi/nest.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// The instructions that one variant of a CPU kernel may use. Each level has those before it.
struct arch_level {
  const char *name;     // null if the architecture has no such level
  const char *sign;     // the feature that shows a function to have this level
  const char *features; // that it adds to the function's, each after a comma
  const char *tuning;   // a processor, or null
  int vector_bytes;
  int narrowest_masked; // the bytes of the narrowest elements that have masked loads and stores
  char vector_abi;      // its letter in the names of libmvec, or zero if that is not used
  bool gains_by_bypassing;
  bool is_slow_to_build; // so a long nest goes without
};

enum arch_id { ARCH_X86_64, ARCH_AARCH64, ARCHS };

struct arch {
  enum arch_id id;
  const char *name, *triple, *processor;
  const char *features; // of a function that names none
  const char *syntax;   // the directives that LLVM's assembly needs first
  // What marks the targets of indirect branches: a module's flag, or a function's attribute.
  const char *branch_flag, *branch_attribute;
  const char *lone_prefix, *prefix_bytes; // a line of LLVM's that GNU as warns of, and its stand-in
  bool takes_bytes_as_code;               // elsewhere the assembler marks them as data
  // What stands beside the name of another library's symbol. Each list ends with null.
  const char *marks_before_imports[4], *marks_after_imports[4];
  struct arch_level levels[STENCIL_CPU_LEVELS];
  LLVMTypeKind long_double;

  // Intrinsics: one orders the stores that bypass the caches, and one reads the exception flags.
  const char *store_fence, *flags_reader;

  // In bits: the narrowest lanes that can be multiplied, and that are better ordered as signed.
  unsigned narrowest_product, narrowest_signed_order;

  // Where C leaves the result open, a GPU copies the host's: that of lrint and lround out of range,
  // and FP_ILOGB0 and FP_ILOGBNAN.
  int64_t long_below, long_above, long_of_nan, ilogb_of_zero, ilogb_of_nan;

  bool splits_sums; // as passes/support/forecast.h tells

  // Whether llvm.fmuladd of this type rounds once. Each feature is followed by a comma.
  bool (*fuses)(const char *features, LLVMTypeKind kind);
};

extern const struct arch arch_x86_64, arch_aarch64;

// That of the program being compiled. It is this machine's until it is set.
extern struct arch arch;

// By the first word of a triple. Null if there is no table for it.
const struct arch *arch_find(const char *triple);

#endif
