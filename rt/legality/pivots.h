// In `d[i][j] = f(d[i][j], d[i][k], d[k][j])` the points meet only in row and column k, the
// *pivots*. Cut there, a launch is up to nine boxes, which are independent within themselves.
#ifndef STENCIL_RT_LEGALITY_PIVOTS_H
#define STENCIL_RT_LEGALITY_PIVOTS_H

#include "rt/access/view.h"

enum { PIVOT_LOOPS = 2, PIVOT_RANGES = 3 };

// For each of the outer loops, the bounds of what lies before the pivot, on it, and after it.
struct pivots {
  int64_t bounds[PIVOT_LOOPS][PIVOT_RANGES + 1];
};

// Only a guess, from the launch's views, which must be tight.
struct pivots pivots_find(const struct launch *launch);

// Whether the ranges of rows may run in turn, with the rows of each in any order, and each row's
// ranges of columns in turn. If so, it marks the launch. The views must be tight.
bool pivots_allow(struct launch *launch);

#endif
