// The check row by row, for accesses that no one strided view describes well enough: ragged row
// tables, triangles, and the colours of a red-black sweep.
#ifndef STENCIL_RT_LEGALITY_BY_ROWS_H
#define STENCIL_RT_LEGALITY_BY_ROWS_H

#include "rt/access/view.h"

// The depths of the counters that pick a row of the access, or zero if rows would not help.
PART(inspection) uint32_t rows_mask(const struct launch *launch, const struct view *view);

// Whether the accesses that `suspects` marks are free of conflicts with each other.
PART(inspection) bool rows_check(struct launch *launch, const bool *suspects);

#endif
