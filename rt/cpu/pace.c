#include "rt/cpu/pace.h"

#include "rt/cpu/run.h"
#include "rt/site/site.h"

// For one thread and one unit of work, as when each load misses the caches.
static const double slowest_nanoseconds = 4;
static const double longest = 1e15;

__thread int64_t pace_in_queue;

// The site's work has only a guess for a loop whose count varies.
static double work_of(const struct launch *launch) {
  enum { LEAST_POINT_WORK = 4 };
  const struct stencil_loop *loops = launch->nest->loops;
  double most = (double)launch->work;
  for (int index = 0; index < launch->nest->loop_count; index++) {
    double work = LEAST_POINT_WORK;
    for (int loop = index; loop != STENCIL_NONE; loop = loops[loop].parent)
      work *= (double)launch->counts[loop];
    most = work > most ? work : most;
  }
  return most / cpu_threads(launch);
}

int64_t pace_estimate(const struct launch *launch) {
  const struct site *site = site_if_known(launch->nest);
  double rate = site ? site->nanoseconds_per_work : 0;
  double time = work_of(launch) * (rate ? rate : slowest_nanoseconds);
  return (int64_t)(time < longest ? time : longest);
}

int64_t pace_of_copy(int64_t bytes) {
  enum { BYTES_PER_NANOSECOND = 8 };
  return bytes / BYTES_PER_NANOSECOND;
}

void pace_learn(const struct launch *launch, int64_t nanoseconds) {
  struct site *site = site_find(launch->nest);
  if (site)
    site->nanoseconds_per_work = (double)nanoseconds / work_of(launch);
}

bool pace_is_open(const struct stencil_nest *nest) {
  for (const struct stencil_loop *loop = nest->loops; loop < nest->loops + nest->loop_count; loop++)
    if (loop->count == STENCIL_NONE && loop->probe == STENCIL_NONE)
      return true;
  return nest->flags & STENCIL_BREAKS;
}

// A piece of an open nest may take a thousand times as long as expected.
int64_t pace_pieces(const struct launch *launch) {
  int64_t piece = pace_is_open(launch->nest) ? 50 * MICROSECOND : 4 * MILLISECOND;
  return pace_estimate(launch) / piece * cpu_threads(launch);
}
