// Under `auto`, each thread times the ways to run a site on real launches, and keeps the quickest.
//
// Only a launch with nothing pending takes part, since the original loop would end a chain.
#ifndef STENCIL_RT_CHOICE_TRIALS_H
#define STENCIL_RT_CHOICE_TRIALS_H

#include "rt/abi/nest.h"

#include <stdbool.h>

enum way { WAY_KERNEL, WAY_ONE_THREAD, WAY_ORIGINAL, WAYS };

// This thread's present launch.
extern __thread struct attempt {
  struct trial *table; // all of this thread's, or null
  enum way way;
  const char *why;     // if that is not the usual one
  struct trial *timed; // or null
  int64_t work, started, nanoseconds;
  // For the launch to fill in, if it is timed.
  int64_t check_nanoseconds;
  int threads; // that it could use
} attempt;

// Lets later launches of about this much work take part, if all ways give them the same bits.
// Unless it `chooses`, the trial only times the kernel.
void trials_enrol(const struct stencil_nest *nest, int64_t work, bool chooses);

// The nanoseconds for a unit of work in the quickest way that is known, and no more than an
// original loop could take.
double trials_best_rate(const struct stencil_nest *nest, int64_t work);

// Sets up `attempt`, which must have a table; `nest` is null if the launch may not take part. It
// takes no lock, and allocates nothing; nor does trials_stop.
void trials_start(const struct stencil_nest *nest, int64_t work);
// For a timed launch: once it has run or is queued, and then until it has left the queue. One that
// another launch follows there has no time of its own, and does not count.
void trials_stop(void);

#endif
