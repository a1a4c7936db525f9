// Foresees how long work will keep signals waiting, from how long each nest took before.
#ifndef STENCIL_RT_CPU_PACE_H
#define STENCIL_RT_CPU_PACE_H

#include "rt/base/clock.h"
#include "rt/site/launch.h"

// In nanoseconds. A handler may wait for a queue, and then for one more launch or round.
enum {
  PACE_BRIEF = 20 * MILLISECOND,  // any signal may wait this long
  PACE_ROUND = 40 * MILLISECOND,  // a longer launch pauses for handlers
  PACE_QUEUE = 100 * MILLISECOND, // with handlers, no more work than this waits
  PACE_TIMED = 200 * MICROSECOND  // less is not worth the clock
};

// The nanoseconds that a checked launch should take on the CPU. They are far too many for a nest
// that has not been timed yet.
int64_t pace_estimate(const struct launch *launch);
// The same for host code's copy or fill.
int64_t pace_of_copy(int64_t bytes);

void pace_learn(const struct launch *launch, int64_t nanoseconds);

// The nanoseconds that this thread has spent running its queue, since someone set this to zero.
extern __thread int64_t pace_in_queue;

// Whether the data decides how long it takes, so that no estimate is a bound.
bool pace_is_open(const struct stencil_nest *nest);

// Into how many pieces to cut a launch that pauses.
int64_t pace_pieces(const struct launch *launch);

#endif
