// Lets a loop that tests a result at each step go on without it. A maximum, or a sum of terms that
// are not negative, only grows as points are added. So the result over a patch (patch.h) may
// already show that `change < limit` is false. When it does not, the queue runs, and the test is
// made on the real result. Nothing is ever taken back.
#ifndef STENCIL_RT_QUEUE_AHEAD_H
#define STENCIL_RT_QUEUE_AHEAD_H

#include "rt/queue/entry.h"

struct ahead;

// As __stencil_runtime_bound, for the delivery `index` of one of the entries. `own` belongs to
// their queue, and starts as null.
enum stencil_bound ahead_bound(struct ahead **own, struct entry *const *entries,
                               const struct entry *entry, int index, enum stencil_need need,
                               double *bound);

// Before the queue runs. `ahead` may be null.
PART(ahead) void ahead_end(struct ahead *ahead);

// Has a launch that is about to run show where its result is largest. The next patch goes there.
PART(ahead) void ahead_find_peak(struct launch *launch);

#endif
