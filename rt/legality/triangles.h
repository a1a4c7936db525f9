// The check of a triangle against its mirror image, as in `a[j][i] = a[i][j]`. The hull of each
// column meets that of every row, so to compare rows in pairs would cost more than the loop.
#ifndef STENCIL_RT_LEGALITY_TRIANGLES_H
#define STENCIL_RT_LEGALITY_TRIANGLES_H

#include "rt/access/view.h"

// Whether the accesses that `suspects` marks are free of conflicts with each other. False if
// unsure.
PART(inspection) bool triangles_are_apart(struct launch *launch, const bool *suspects);

#endif
