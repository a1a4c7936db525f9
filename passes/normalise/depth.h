// How deeply loops nest, with those of the functions that they call. Analysing a loop costs at
// least its size, so trying each loop of a deep nest in turn would cost the square of that.
#ifndef STENCIL_PASSES_NORMALISE_DEPTH_H
#define STENCIL_PASSES_NORMALISE_DEPTH_H

#include "passes/support/call_graph.h"
#include "passes/support/flow.h"

// Starts zeroed but for the arena. It remembers its answers.
struct depths {
  struct arena *arena;
  struct call_walk walk;
  struct map known; // by function, and by the header of a loop
};

// One for a loop that holds no other. A recursive call counts for nothing.
int depth_of_loop(struct depths *depths, LLVMValueRef function, struct flow_loop *loop);

#endif
