// Lets a store of host code join the queue: a point source, a recording.
#ifndef STENCIL_PASSES_HOST_HOST_STORES_H
#define STENCIL_PASSES_HOST_HOST_STORES_H

#include "passes/host/effects.h"

// The instructions that can wait with a store, in order, and last the store itself: the loads that
// only it needs, and the arithmetic between. Empty if it cannot wait.
value_list host_stores_find(struct effects *effects, LLVMValueRef store);

// Makes them a function too, which the runtime gets while anything is pending.
void host_stores_defer(struct arena *arena, LLVMBuilderRef ir, value_list statement);

#endif
