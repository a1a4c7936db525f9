// Where the *rows* of an entry lie, which are the iterations of its outermost loop.
#ifndef STENCIL_RT_QUEUE_ROWS_H
#define STENCIL_RT_QUEUE_ROWS_H

#include "rt/queue/entry.h"
#include "rt/site/course.h"

// Row i of a view lies within `first` moved by i * `stride`, which is not negative.
struct rows {
  struct range first;
  int64_t stride;
};

static inline int64_t rows_count(const struct entry *entry) {
  return entry->link.band ? entry->link.counts[0] : 1;
}

// Where a segment starts or ends, less the usual slope.
static inline int64_t rows_offset(const struct course *course, const struct segment *segment,
                                  int64_t counter) {
  return segment->value + segment->slope * (counter - segment->first) - course->slope * counter;
}

static inline void rows_bend(struct rows *rows, const struct spread *spread, struct range *near) {
  enum { NEAR = 8 }; // rows
  const struct course *course = spread->course;
  const struct segment *longest = &course->segments[course->longest];
  int64_t usual = rows_offset(course, longest, longest->first), least = usual, most = usual;
  for (const struct segment *at = course->segments; at < course->segments + course->count; at++) {
    int64_t first = rows_offset(course, at, at->first), last = rows_offset(course, at, at->last);
    bool is_far = near && max64(abs64(first - usual), abs64(last - usual)) > NEAR * course->slope;
    if (is_far && at->last < longest->first) {
      near->low = max64(near->low, at->last + 1);
    } else if (is_far && at->first > longest->last) {
      near->high = min64(near->high, at->first);
    } else {
      least = min64(least, min64(first, last));
      most = max64(most, max64(first, last));
    }
  }
  rows->stride += spread->stride * course->slope;
  range_widen(&rows->first, spread->stride, least - spread->low, most - spread->low);
}

// If `near` is not null, the answer holds only for those rows. They are narrowed to leave out any
// that lie far from the others, as where a subscript wraps.
static inline struct rows rows_of(const struct entry *entry, const struct view *view,
                                  struct range *near) {
  struct rows rows = {{view->base, view->base + view->access->size}, view->strides[0]};
  for (int depth = 1; depth < view->box.depth; depth++)
    range_widen(&rows.first, view->strides[depth], view->box.spans[depth].first,
                view->box.spans[depth].last);
  for (const struct spread *at = view->spreads; at < view->spreads + view->spread_count; at++)
    if (at->course && at->course->depth == 0)
      rows_bend(&rows, at, near);
    else
      range_widen(&rows.first, at->stride, 0, at->count - 1);
  return entry->link.band && rows.stride > 0 ? rows : (struct rows){{view->low, view->high}, 0};
}

#endif
