// The results of queued launches. Each is *wanted* until the host overwrites its variable, or that
// comes to its end. A launch whose results are not wanted runs in tiles, without them. Any other
// runs alone, in its place among the entries, and so has the bits of one that never waited.
#ifndef STENCIL_RT_QUEUE_RESULTS_H
#define STENCIL_RT_QUEUE_RESULTS_H

#include "rt/queue/entry.h"

enum { MOST_WANTED = 8 };

// Empty if zeroed.
struct results {
  int count;
  struct wanted {
    struct entry *entry;
    uint32_t deliveries; // a bit for each
  } wanted[MOST_WANTED]; // in the order of the queue
  struct ahead *ahead;   // or null
};

PART(results) bool results_can_wait(const struct stencil_nest *nest);

// Tells the site that its results come later, except under STENCIL_CHECK. `site` has its words.
PART(results) void results_add(struct results *results, struct entry *entry, int64_t *site);

// Whether one is to be delivered to any of these bytes.
PART(results) bool results_meet(const struct results *results, int64_t low, int64_t high);
// The entry that is to give these bytes their last value, by the delivery `index`; or null.
struct entry *results_find(const struct results *results, int64_t address, int64_t size,
                           int *index);
// Those within these bytes are no longer wanted, unless an entry `reads` them.
PART(results)
void results_drop(struct results *results, int64_t low, int64_t high, const struct ranges *reads);

// Runs and delivers all up to the last launch that is wanted. Returns how many entries that is.
PART(results) int results_drain(const struct results *results, struct entry *const *entries);

#endif
