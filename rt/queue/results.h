// The results of queued launches. Each is *wanted* until the host overwrites its variable, or that
// comes to its end. A launch whose results are not wanted runs in tiles, without them. Any other
// runs alone, in its place among the entries, and so has the bits of one that never waited.
//
// A store that only scales a result is its *follower*. It is delivered, or dropped, as another
// result of the same launch.
#ifndef STENCIL_RT_QUEUE_RESULTS_H
#define STENCIL_RT_QUEUE_RESULTS_H

#include "rt/queue/entry.h"

enum { MOST_WANTED = 8, MOST_FOLLOWED = 4 };

// Empty if zeroed.
struct results {
  int count;
  struct wanted {
    struct entry *entry;
    uint32_t deliveries;                    // a bit for each
    struct entry *followers[MOST_FOLLOWED]; // of the first few; each may be null
  } wanted[MOST_WANTED];                    // in the order of the queue
  struct ahead *ahead;                      // or null
};

PART(results) bool results_can_wait(const struct stencil_nest *nest);

// Tells the site that its results come later, except under STENCIL_CHECK. `site` has its words.
PART(results) void results_add(struct results *results, struct entry *entry, int64_t *site);

// Whether one is to be delivered to any of these bytes.
PART(results) bool results_meet(const struct results *results, int64_t low, int64_t high);
// As __stencil_runtime_bound, for bytes that no entry writes.
enum stencil_bound results_bound(struct results *results, struct entry *const *entries,
                                 const struct ranges *reads, struct range place,
                                 enum stencil_need need, double *bound);
// Takes a store that scales, if it can be a follower. No entry may touch what it writes.
PART(results)
bool results_follow(struct results *results, const struct stencil_store *store,
                    const int64_t *words);
// Those within these bytes are no longer wanted, unless an entry `reads` them.
PART(results)
void results_drop(struct results *results, int64_t low, int64_t high, const struct ranges *reads);

// Runs and delivers all up to the last launch that is wanted. Returns how many entries that is.
PART(results) int results_drain(const struct results *results, struct entry *const *entries);

#endif
