// Keeps the host code of regions exact, although their launches may wait in a queue and their
// arrays on a GPU.
#ifndef STENCIL_PASSES_HOST_HOST_H
#define STENCIL_PASSES_HOST_HOST_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

// On a function that only regions call.
#define HOST_MARK "stencil.host"
// On the instructions of a nest's original loop, before which the runtime releases everything.
#define ORIGINAL_TAG "stencil.original"

// A copy of a function for regions to call, or null if there can be none.
LLVMValueRef host_copy(struct arena *arena, LLVMValueRef function);

// The launch sites must be in place, and the regions' markers still there.
void host_instrument(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef builder);

#endif
