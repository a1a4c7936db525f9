// Follows how large the numbers in memory can get as the entries of a queue run, to show that a
// result will not be NaN. It reads each array once, and runs no kernel.
#ifndef STENCIL_RT_QUEUE_MAGNITUDES_H
#define STENCIL_RT_QUEUE_MAGNITUDES_H

#include "rt/queue/entry.h"

enum { MOST_EXTENTS = 32 };

// Starts zeroed.
struct magnitudes {
  struct ranges scanned;
  int count;
  bool is_broken; // for want of room
  struct extent {
    struct range range;
    double largest[2]; // of the aligned floats and doubles there; infinite if one may be NaN
  } extents[MOST_EXTENTS];
};

// Takes the next entry of the queue. Returns whether it is a launch whose terms are all finite.
bool magnitudes_follow(struct magnitudes *magnitudes, const struct entry *entry);

#endif
