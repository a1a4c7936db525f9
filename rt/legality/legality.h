// Checks on the real addresses all that the compiler assumed about a nest.
#ifndef STENCIL_RT_LEGALITY_LEGALITY_H
#define STENCIL_RT_LEGALITY_LEGALITY_H

#include "rt/access/view.h"

// Whether the kernels give the original loop's result; if not, the launch has the reason. Leaves
// the launch with counts and with views at least as precise as asked.
bool legality_check(struct launch *launch, enum precision precision);

// The same, from a copy of what the check of an equal launch allocated.
bool legality_adopt(struct launch *launch, const int64_t *checked, enum precision precision);

// Makes the views of a legal launch tight.
void legality_tighten(struct launch *launch);

// Of the counts, views and summaries, which lie together in that order.
size_t legality_bytes(const struct stencil_nest *nest);

// Moves what the check allocated out of the launch's room. Fails for want of memory.
bool legality_leave_room(struct launch *launch);

// Frees what the check allocated.
void legality_release(struct launch *launch);

#endif
