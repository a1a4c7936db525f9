// Finds the sweeps of a chain whose results are only copied, and then overwritten by the next step.
// Such a sweep may take a *shortcut*: it stores a result where the copy would put it.
#ifndef STENCIL_RT_QUEUE_COPY_BACK_H
#define STENCIL_RT_QUEUE_COPY_BACK_H

#include "rt/queue/entry.h"

enum place { FROM, TO, PLACES };

// One store of the sweep, and its copy.
struct route {
  int like;                // the copy's link, or none
  int64_t *starts[PLACES]; // for each row of the sweep, the address of its first point
  // The copy as a band of two: its loops, the bytes of its element, and where the sweep starts.
  int rows, columns;
  int64_t size, top, left;
  int64_t fold; // the length of its rows, if it really has one loop; or zero
};

struct copy_back {
  struct copy_back *next;
  const struct stencil_variant *variant; // null if there can be no shortcut
  int like;                              // the sweep's link
  int64_t size;                          // of its elements
  int64_t lag;                           // a row is read by so many after it
  int64_t left, right;                   // the columns, and
  bool *is_barred; // the rows, that may and may not take it, for what else touches them
  struct route routes[STENCIL_MAX_SHORTCUTS];
};

// Sets `copy_back` and `copies` in those entries. No entry may have run yet. Returns a list.
PART(shortcuts)
struct copy_back *copy_back_find(const struct chain *chain, struct entry *const *entries);
PART(shortcuts) void copy_back_free(struct copy_back *list);

#endif
