// Walks the functions that one function leads to. Generated code has chains of many thousands of
// calls, so the way back is kept in an arena, and not on the compiler's stack.
#ifndef STENCIL_PASSES_SUPPORT_CALL_GRAPH_H
#define STENCIL_PASSES_SUPPORT_CALL_GRAPH_H

#include "passes/support/lists.h"

struct call_walk {
  struct arena *arena;
  bool (*follows)(LLVMValueRef call); // asked of each direct call of a function with a body
  // These start empty, and have a value for each function that the walks have met, and for each
  // that they have met again within itself. Every cycle of calls has one of the latter.
  struct map seen, recursive;
};

// The functions from this one on that the walk has not met before. Each comes after those that it
// calls, but for the recursive ones.
value_list call_graph_walk(struct call_walk *walk, LLVMValueRef function);

#endif
