// Runs the boxes of a task, and takes two that follow each other in one pass where they are steps
// of a nest with a kernel for STENCIL_PAIRS.
#ifndef STENCIL_RT_QUEUE_PAIRS_H
#define STENCIL_RT_QUEUE_PAIRS_H

#include "rt/queue/entry.h"

// Notes whether a launch may be the second of a pair with an earlier one of the same nest.
PART(pairs) void pairs_match(const struct entry *earlier, const struct entry *later);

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
