// Embeds the runtime, so that a program needs no library.
#ifndef STENCIL_PASSES_EMIT_RUNTIME_H
#define STENCIL_PASSES_EMIT_RUNTIME_H

#include <llvm-c/Types.h>

// Adds it to a module that names any of its symbols, unless it is there already.
void emit_runtime(LLVMModuleRef module);

#endif
