// The rough view of a window that is clipped or guarded hangs over the end of its array, and often
// into the next. Only a few points along an edge can get there, so only those need a closer look.
#ifndef STENCIL_RT_LEGALITY_OVERHANGS_H
#define STENCIL_RT_LEGALITY_OVERHANGS_H

#include "rt/access/view.h"

// Cuts the hulls of rough views back from other arrays that their accesses do not reach. Returns
// whether it cut any, and met no overhang that must stay.
PART(inspection) bool overhangs_cut(struct launch *launch);

#endif
