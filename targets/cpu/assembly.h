// Host code that travels in the user's module as finished assembly: the runtime and the CPU
// kernels. So it is fast at any -O, no sanitizer or second optimiser touches it, and it costs
// little to add.
#ifndef STENCIL_TARGETS_CPU_ASSEMBLY_H
#define STENCIL_TARGETS_CPU_ASSEMBLY_H

#include <llvm-c/TargetMachine.h>

// For position-independent code; null if LLVM lacks that target.
LLVMTargetMachineRef assembly_machine(void);

enum assembly_form {
  ASSEMBLY_READABLE,
  ASSEMBLY_QUICK // to assemble, for a module without line tables
};

// Compiles a module to text, from malloc, that any number of objects of one link may hold: every
// name it defines starts with `prefix`, and all of it is one COMDAT group. Null on failure.
char *assembly_emit(LLVMTargetMachineRef machine, LLVMModuleRef module, const char *prefix,
                    const char *group, enum assembly_form form);

// Unless its name has it.
void assembly_add_prefix(LLVMValueRef global, const char *prefix);

void assembly_embed(LLVMModuleRef module, const char *text);
// For text that is written by hand, and defines only names that start with `prefix`.
void assembly_embed_once(LLVMModuleRef module, const char *prefix, const char *text);

#endif
