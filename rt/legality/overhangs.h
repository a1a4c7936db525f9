// The rough view of a window that is clipped or guarded hangs over the end of its array, and often
// into the next. Only a few points along an edge can get there, so only those need a closer look.
#ifndef STENCIL_RT_LEGALITY_OVERHANGS_H
#define STENCIL_RT_LEGALITY_OVERHANGS_H

#include "rt/access/view.h"

// Cuts a view's hull back from another's, if its access stays on one side of that.
PART(inspection)
bool overhangs_cut_one(struct launch *launch, struct view *view, const struct view *other);

// Does that for each conflict of the launch's views. Returns whether there were any, and all went.
PART(inspection) bool overhangs_cut(struct launch *launch);

#endif
