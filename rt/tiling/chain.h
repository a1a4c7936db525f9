// A chain is a run of launches in the order of the program. This projects it onto two axes, rows
// and columns or planes and rows, along each of which the scheduler can cut it on its own.
//
// If two points touch one byte, then on each axis their indices touch one coordinate. So an order
// that respects the projections respects the chain, however poorly the axes were chosen.
#ifndef STENCIL_RT_TILING_CHAIN_H
#define STENCIL_RT_TILING_CHAIN_H

#include "rt/access/view.h"
#include "rt/base/ranges.h"

enum { AXIS_MAJOR, AXIS_MINOR, AXES };

// One launch, whose points may run in any order. Its views are not wild, and cells do not count.
struct link {
  int band;
  const int64_t *counts; // by depth
  const struct view *views;
  int view_count;
  int64_t work;
  const int64_t *tile; // the user's, by depth, or null
  bool is_host;        // its views are plain ranges of bytes
};

#define EACH_VIEW(each, link)                                                                      \
  for (const struct view *(each) = (link)->views; (each) < (link)->views + (link)->view_count;     \
       (each)++)                                                                                   \
    if (view_is_kernels(each))

// Index i, from `first` up to `end`, touches `width` coordinates of an array, starting at
// base + (i - first) * stride.
struct reach {
  int array;
  bool writes;
  int64_t first, end, base, stride, width;
};

// A link as seen along one axis.
struct side {
  int loop;        // the depth that its indices count, perhaps on both sides; none if there is one
  int64_t count;   // of indices
  double from, to; // where in their array they start and end, from 0 to 1
  int first_reach, reach_count;
};

struct projection {
  struct side sides[AXES];
  int64_t fold; // a flat loop over a grid counts major * fold + minor; or zero
  int like;     // the first of the recent links that touch the same; perhaps itself
};

struct chain {
  const struct link *links;
  int count;
  struct projection *projections;
  struct reach *reaches;
  int reach_count, reach_capacity;
  struct grid *arrays; // of the views whose hulls meet
  int array_count;
};

// Fails only for want of memory. The caller frees the chain either way.
bool chain_project(struct chain *chain, const struct link *links, int count);
void chain_free(struct chain *chain);

// Whether the links from `later` on touch what those from `first` do, for `length` or up to the
// end.
bool chain_repeats(const struct chain *chain, int first, int later, int length);

int chain_array_of(const struct chain *chain, const struct view *view);
struct range chain_hull(const struct chain *chain, int array);

// About how many bytes these links touch.
int64_t chain_footprint(const struct link *links, int count);

#endif
