// Turns the markers of the data directives into calls of the runtime.
#ifndef STENCIL_PASSES_HOST_DIRECTIVES_H
#define STENCIL_PASSES_HOST_DIRECTIVES_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

// Whether the module has any such marker. If so, the passes will not copy one from now on.
bool directives_prepare(LLVMModuleRef module);

// Replaces them all, in every function.
void directives_lower(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder);

#endif
