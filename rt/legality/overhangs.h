// The rough view of a window that is clipped or guarded hangs over the end of its array, and often
// into the next. Only a few points along an edge can get there, so only those need a closer look.
#ifndef STENCIL_RT_LEGALITY_OVERHANGS_H
#define STENCIL_RT_LEGALITY_OVERHANGS_H

#include "rt/access/view.h"

// Whether a row that seems to conflict with a written one is clear of it, part by part.
PART(inspection)
bool overhangs_miss(struct launch *launch, const struct view *view, const struct view *write);

// For each conflict of the launch's views, cuts one hull back from the other, if its access stays
// on one side of that. Returns whether there were any, and all went.
PART(inspection) bool overhangs_cut(struct launch *launch);

#endif
