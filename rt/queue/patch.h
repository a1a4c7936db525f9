// Runs a few rows of each entry ahead of the queue, on copies of what the entries write. Memory
// stays as it is. Each launch can run only where all that it reads is known, so the patch shrinks
// by the stencil's reach at each step.
#ifndef STENCIL_RT_QUEUE_PATCH_H
#define STENCIL_RT_QUEUE_PATCH_H

#include "rt/queue/entry.h"

enum { PATCH_MOST_COPIES = 16 };

// Starts zeroed but for its place.
struct patch {
  double from, to; // in each array, where 0 is its start and 1 its end
  struct ranges written;
  int count;
  bool is_broken; // for want of memory
  struct patch_copy {
    struct range array; // that it is a part of
    struct range known; // the addresses whose present values it has, or else memory does
    int64_t shift;      // from those to their copies
    char *memory;
  } copies[PATCH_MOST_COPIES];
};

// Takes the next entry of the queue. A launch also gives the results of its rows if `state` is not
// null. Returns how many rows ran.
int64_t patch_run(struct patch *patch, const struct entry *entry, int64_t *state);

void patch_free(struct patch *patch);

#endif
