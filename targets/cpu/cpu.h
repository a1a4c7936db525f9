// Finishes the kernels for the host's processor.
#ifndef STENCIL_TARGETS_CPU_CPU_H
#define STENCIL_TARGETS_CPU_CPU_H

#include "targets/arch/arch.h"
#include "targets/workers/workers.h"

#include <llvm-c/Types.h>
#include <stdbool.h>

// Attributes of a kernel. In one that bypasses the caches, the first store in a parallel loop
// starts a cache line, and the next iterations store to the next elements.
#define CPU_BYPASSES "stencil-streams"
// Its calls of math.h may go to glibc's vector library.
#define CPU_APPROX "stencil-approx"

// How many lanes it has before LLVM vectorises it, in decimal. Every kernel has this.
#define CPU_LANES "stencil-lanes"

enum { LINE_BYTES = 64 }; // of a cache

// Whether the user's function is compiled for this level anyway.
bool cpu_host_has(LLVMValueRef host, enum stencil_cpu_level level);

// Whether two of the user's functions are compiled for the same instructions.
bool cpu_hosts_agree(LLVMValueRef a, LLVMValueRef b);

// What a kernel of this level may use: more, if the user's function is compiled for more.
const struct arch_level *cpu_level_of(LLVMValueRef host, enum stencil_cpu_level level);

// Lets `function` use all that `host` may, and the level's instructions.
void cpu_configure(LLVMValueRef function, LLVMValueRef host, enum stencil_cpu_level level);

// Asks that what lies ahead of an access be prefetched, once for all that share the number.
void cpu_mark_prefetch(LLVMValueRef access, int number);

// Prefetches `size` bytes, from `ahead` after the pointer on. LLVM does not vectorise such a loop.
void cpu_build_prefetch(LLVMBuilderRef builder, LLVMValueRef pointer, unsigned ahead,
                        unsigned size);

// Its product is the assembly of one function and its callees, as assembly_emit gives it,
// with hidden symbols.
struct cpu_task {
  struct task task;
  LLVMModuleRef module;
  LLVMMemoryBufferRef bitcode; // of that module
  const char *function, *prefix;
  void (*prepare)(LLVMValueRef function); // as for optimiser_run
};
struct task cpu_new_task(void);

// After all assembly is embedded: goes back to the syntax of the user's code, as of -masm=intel.
void cpu_restore_syntax(LLVMModuleRef module);

#endif
