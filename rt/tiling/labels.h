// Cuts a chain along one axis, by giving each index of each link the label of a part.
//
// Each coordinate of each array remembers the labels that have written and touched it. An index
// takes the earliest label that comes after all that it depends on; one that depends on nothing
// takes the label of its position. Nothing here knows of windows or of time steps, yet the parts
// come out skewed by just the reach of the stencils, also around a periodic border.
#ifndef STENCIL_RT_TILING_LABELS_H
#define STENCIL_RT_TILING_LABELS_H

#include "rt/tiling/chain.h"

enum { LABEL_NONE = -1, LABEL_CLASH = INT32_MAX };

enum label_order {
  // The labels are tiles, and run in order.
  LABELS_IN_SEQUENCE,
  // The first `parts` labels are trapezoids, which are independent. As many gaps follow them, and
  // are independent too. What depends on two gaps is a clash.
  LABELS_IN_PARALLEL
};

// Indices of one link that share a label.
struct run {
  int64_t first, end;
  int32_t link, label;
};

struct runs {
  struct run *items;
  int count, capacity;
};

struct labeller {
  const struct chain *chain;
  int parts;
  enum label_order order;
  struct steps *maps, *line;
  struct runs runs; // so far
  bool failed;      // for want of memory
};

// The coordinates that some indices of a reach span; empty if it has none of them.
struct range labels_hull(const struct reach *reach, struct run indices);

void labels_start(struct labeller *labeller, const struct chain *chain, int parts,
                  enum label_order order);
// Adds runs for the indices of `indices`, whose label is ignored. Links must come in order. `side`
// is the link's, perhaps with another position.
void labels_choose(struct labeller *labeller, const struct side *side, struct run indices);
// Records what the runs from `first` on touch, once all of their link have been chosen.
void labels_commit(struct labeller *labeller, const struct side *side, int first);
// Frees all, and returns the runs, sorted by label and then by link; with no items after a failure.
struct runs labels_finish(struct labeller *labeller);

#endif
