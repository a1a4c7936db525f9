// Runs the boxes of a task, and takes two that follow each other in one pass where the first has
// a kernel for STENCIL_PAIRS with the second.
#ifndef STENCIL_RT_QUEUE_PAIRS_H
#define STENCIL_RT_QUEUE_PAIRS_H

#include "rt/queue/entry.h"

// Notes whether the first of these entries may make a pair with one of the others.
PART(pairs) void pairs_match(struct entry *const *entries, int count);

// Starts as zeros.
struct pairs {
  const struct entry *held; // whose box waits for the next, or null
  int64_t first[2], end[2];
};

// Returns whether it has taken the box, to run it now or with the next. If not, it has run any that
// it held; `entry` is null to ask for just that.
PART(pairs)
bool pairs_take(struct pairs *pairs, const struct entry *entry, const int64_t *first,
                const int64_t *end);

#endif
