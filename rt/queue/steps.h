// Decides whether launches that fit the caches wait in the queue as *steps*. Each thread can then
// take its rows through several of them, and meets the others only once for all.
//
// That pays only in a time loop, so a site tries it now and then, and goes on while it gains.
#ifndef STENCIL_RT_QUEUE_STEPS_H
#define STENCIL_RT_QUEUE_STEPS_H

#include "rt/base/settings.h"
#include "rt/queue/entry.h"
#include "rt/tiling/tile_sizes.h"

// The record of a queue that a step has opened.
struct steps {
  struct site *site; // of that step; null for any other queue
  int most;          // entries
  int64_t work;      // of that step
  double rate;       // as in its launch
  int64_t started;
  int64_t hold;    // of signals, for as long as its checks stay true
  double expected; // the nanoseconds of the entries, had they run at once
};

static inline bool steps_suit(int64_t work) {
  return tile_sizes_suit_step(settings_hardware(), work);
}

// Counts a launch that may run at once. Returns whether it should be offered to the queue instead.
// It takes no lock.
PART(queue) bool steps_are_due(const struct stencil_nest *nest, int64_t work);

// Whether a checked launch is worth waiting, in a queue that is open for steps or in a new one.
bool steps_want(const struct launch *launch, bool is_open);

void steps_open(struct steps *steps, const struct launch *launch);
void steps_add(struct steps *steps, const struct entry *entry);
// After a queue of `count` entries has run, of which `tiled` ran together.
void steps_judge(const struct steps *steps, int count, int tiled);
// Instead of all three, for a step that cannot wait.
void steps_refuse(const struct launch *launch);

#endif
