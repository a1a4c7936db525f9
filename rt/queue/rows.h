// Where the *rows* of an entry lie, which are the iterations of its outermost loop.
#ifndef STENCIL_RT_QUEUE_ROWS_H
#define STENCIL_RT_QUEUE_ROWS_H

#include "rt/queue/entry.h"

// Row i of a view lies within `first` moved by i * `stride`, which is not negative.
struct rows {
  struct range first;
  int64_t stride;
};

static inline int64_t rows_count(const struct entry *entry) {
  return entry->link.band ? entry->link.counts[0] : 1;
}

static inline void rows_widen(struct rows *rows, int64_t stride, int64_t first, int64_t last) {
  rows->first.low += min64(stride * first, stride * last);
  rows->first.high += max64(stride * first, stride * last);
}

static inline struct rows rows_of(const struct entry *entry, const struct view *view) {
  if (!entry->link.band || view->strides[0] <= 0)
    return (struct rows){{view->low, view->high}, 0};
  struct rows rows = {{view->base, view->base + view->access->size}, view->strides[0]};
  for (int depth = 1; depth < view->box.depth; depth++)
    rows_widen(&rows, view->strides[depth], view->box.spans[depth].first,
               view->box.spans[depth].last);
  for (int i = 0; i < view->spread_count; i++)
    rows_widen(&rows, view->spreads[i].stride, 0, view->spreads[i].count - 1);
  return rows;
}

#endif
