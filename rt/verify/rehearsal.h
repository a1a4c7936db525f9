// Runs a launch's CPU kernel on one thread, and takes all that it did back, to see what it writes.
#ifndef STENCIL_RT_VERIFY_REHEARSAL_H
#define STENCIL_RT_VERIFY_REHEARSAL_H

#include "rt/base/ranges.h"
#include "rt/site/launch.h"

// `bytes` are readable and hold all that the kernel may write; the elements that it does change are
// added to `changed`. Ends the program if `independent` is false. Fails for want of memory.
bool rehearsal_run(struct launch *launch, struct ranges *bytes, struct ranges *changed);

// Runs the points from `first` up to `end`, whose views `part` has, and takes a snapshot of `bytes`
// before and after. Fails unless it can do that wholly on copies, and so write nothing of the
// host's.
bool rehearsal_run_aside(struct launch *part, const struct ranges *bytes, const int64_t *first,
                         const int64_t *end, int64_t *state, char *before, char *after);

#endif
