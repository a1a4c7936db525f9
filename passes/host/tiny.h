// Makes launches that are too small to gain cost next to nothing.
#ifndef STENCIL_PASSES_HOST_TINY_H
#define STENCIL_PASSES_HOST_TINY_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

// The module must be instrumented, and have lost its markers.
void tiny_add_twins(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder);

#endif
