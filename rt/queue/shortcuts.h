// Runs the boxes of a task, and takes the shortcuts of copy_back.h where a box of a sweep is
// followed by those of its copies.
#ifndef STENCIL_RT_QUEUE_SHORTCUTS_H
#define STENCIL_RT_QUEUE_SHORTCUTS_H

#include "rt/queue/entry.h"

enum { MOST_HELD = 16 };

// `count` starts as zero.
struct shortcuts {
  int count;
  struct held {
    struct entry *const *entry;
    const struct route *route; // if it is a copy, which then has a band of two; or null
    int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH];
  } boxes[MOST_HELD]; // the first is the sweep's
};

// Returns whether it has taken the box, to run it later. If not, it has run all that it held;
// `entry` is null to ask for just that. It points into the chain.
PART(shortcuts)
bool shortcuts_take(struct shortcuts *held, struct entry *const *entry, const int64_t *first,
                    const int64_t *end);

#endif
