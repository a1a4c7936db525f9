// Finds where the points of a vector part ways, and where they meet again.
//
// The blocks of a point form a tree, each under the one that dominates it; but the exits of a loop
// stand beside its header, and the band's loops are cut open. Taken parents first, the blocks come
// in an order in which every lane can pass through them.
#ifndef STENCIL_PASSES_PLAN_FORKS_H
#define STENCIL_PASSES_PLAN_FORKS_H

#include "passes/plan/plan.h"

struct fork {
  LLVMBasicBlockRef block;
  const struct loop *loop;
  struct fork *parent, *first_child, *next_sibling;
  struct fork *targets[2]; // the second is null unless there is a test; both, at the point's end
  LLVMValueRef test;
  bool heads_loop; // of one inside the band

  bool diverges;  // the lanes may disagree on its test
  bool collects;  // its lanes may come by different edges, or at different times
  bool narrows;   // it may have fewer lanes than its parent; a header, in a later iteration
  bool is_masked; // it or a block above it narrows
};

struct forks {
  LIST(struct fork *) all; // the first is the root
  struct map by_block;
};

// Leaves the list empty if a block ends in anything but a branch.
struct forks forks_find(struct nest *nest);

// Works out the other members from `diverges`, and returns whether any has changed.
bool forks_follow(struct nest *nest, const struct forks *forks);

// Whether the edge from one to the other starts the next iteration of a loop.
static inline bool fork_repeats(const struct fork *from, const struct fork *to) {
  return to->heads_loop && from != to->parent;
}

#endif
