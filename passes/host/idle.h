// A region without a nest is *idle*. It is not instrumented, and compiles as without the pragma.
#ifndef STENCIL_PASSES_HOST_IDLE_H
#define STENCIL_PASSES_HOST_IDLE_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

// Whether the regions of this module may go without instrumentation.
bool idle_is_allowed(LLVMModuleRef module);

// A copy of a function as it is now, but without its regions; or null. It must be restored or
// deleted.
LLVMValueRef idle_save(struct arena *arena, LLVMValueRef function);
// Gives the function the body of its copy.
void idle_restore(struct arena *arena, LLVMValueRef function, LLVMValueRef saved);

// Tells every runtime in the process that some region does not synchronise.
void idle_announce(LLVMModuleRef module, LLVMBuilderRef builder);

#endif
