// The *slices* of a view: for each index of one of its loops, a range that holds what it touches.
#ifndef STENCIL_RT_ACCESS_SLICES_H
#define STENCIL_RT_ACCESS_SLICES_H

#include "rt/access/view.h"
#include "rt/base/ranges.h"

// Fills `count` of them, which is at least the loop's. An empty one ends before it starts.
void slices_find(const struct view *view, int depth, int64_t count, struct range *slices);

// The same along the loop that moves furthest; or else gives the hull. Returns how many there are.
int64_t slices_find_best(const struct view *view, int64_t most, struct range *slices);

#endif
