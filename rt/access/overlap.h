// Whether two views can touch the same byte. An answer of true may mean "too hard to tell".
#ifndef STENCIL_RT_ACCESS_OVERLAP_H
#define STENCIL_RT_ACCESS_OVERLAP_H

#include "rt/access/view.h"

// At any two points.
bool overlap_anywhere(const struct view *a, const struct view *b);

// In different iterations of their common loop at `depth`, within one iteration of those outside.
bool overlap_across(const struct view *a, const struct view *b, int depth);

// At two points that a wavefront would swap: one is in a later row (depth 0) than the other, but
// its column (depth 1) plus skew times its row is smaller.
PART(wavefronts)
bool overlap_against_wavefront(const struct view *a, const struct view *b, int64_t skew);

#endif
