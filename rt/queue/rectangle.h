// A box of a band of two, by the order of its kernels.
#ifndef STENCIL_RT_QUEUE_RECTANGLE_H
#define STENCIL_RT_QUEUE_RECTANGLE_H

#include "rt/cpu/run.h"
#include "rt/queue/entry.h"

struct rectangle {
  int64_t top, bottom, left, right;
};

// `rows` is the depth of that loop.
static inline struct rectangle rectangle_of(int rows, const int64_t *first, const int64_t *end) {
  return (struct rectangle){first[rows], end[rows], first[1 - rows], end[1 - rows]};
}

static inline bool rectangle_is_empty(struct rectangle box) {
  return box.top >= box.bottom || box.left >= box.right;
}

// Puts a corner into counters by depth.
static inline void rectangle_put(const struct entry *entry, int64_t row, int64_t column,
                                 int64_t *counters) {
  const int64_t *order = entry->launch->nest->order;
  counters[order[0]] = row, counters[order[1]] = column;
}

// Of a launch. It may be empty.
// NOLINTNEXTLINE(readability-non-const-parameter): the kernel may write the state
static inline void rectangle_run(const struct entry *entry, stencil_kernel *kernel, int64_t *state,
                                 struct rectangle box) {
  int64_t first[2], end[2];
  rectangle_put(entry, box.top, box.left, first);
  rectangle_put(entry, box.bottom, box.right, end);
  if (!rectangle_is_empty(box))
    cpu_run_call(entry->launch, &(struct cpu_call){kernel, entry->words, first, end, state,
                                                   no_shifts, entry->turn});
}

// What of a box lies before a rectangle within it, which is above it and to its left; or after it.
static inline void rectangle_run_beside(const struct entry *entry, struct rectangle box,
                                        struct rectangle inner, bool is_after) {
  const struct rectangle parts[] = {{box.top, inner.top, box.left, box.right},
                                    {inner.top, inner.bottom, box.left, inner.left},
                                    {inner.top, inner.bottom, inner.right, box.right},
                                    {inner.bottom, box.bottom, box.left, box.right}};
  for (int i = 0; i < 2; i++)
    rectangle_run(entry, entry->kernel, entry_state(entry), parts[2 * is_after + i]);
}

#endif
