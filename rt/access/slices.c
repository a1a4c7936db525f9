#include "rt/access/slices.h"

#include "rt/site/course.h"

static const struct spread *find_bent(const struct view *view, int depth) {
  for (const struct spread *at = view->spreads; at < view->spreads + view->spread_count; at++)
    if (at->course && at->course->depth == depth)
      return at;
  return NULL;
}

void slices_find(const struct view *view, int depth, int64_t count, struct range *slices) {
  const struct spread *bent = find_bent(view, depth);
  struct range rest = {view->base, view->base + view->access->size};
  for (int other = 0; other < view->box.depth; other++)
    if (other != depth)
      range_widen(&rest, view->strides[other], view->box.spans[other].first,
                  view->box.spans[other].last);
  for (const struct spread *at = view->spreads; at < view->spreads + view->spread_count; at++)
    if (at != bent)
      range_widen(&rest, at->stride, 0, at->count - 1);
  for (int64_t i = 0; i < count; i++)
    slices[i] = (struct range){INT64_MAX, INT64_MIN};

  struct span span = view->box.spans[depth];
  const struct segment whole = {span.first, span.last, 0, 0};
  const struct segment *at = bent ? bent->course->segments : &whole;
  for (const struct segment *end = at + (bent ? bent->course->count : 1); at < end; at++)
    for (int64_t i = max64(at->first, span.first); i <= min64(at->last, span.last); i++) {
      int64_t offset = view->strides[depth] * i;
      if (bent)
        offset += bent->stride * (at->value + at->slope * (i - at->first) - bent->low);
      slices[i] = (struct range){min64(slices[i].low, rest.low + offset),
                                 max64(slices[i].high, rest.high + offset)};
    }
}

int64_t slices_find_best(const struct view *view, int64_t most, struct range *slices) {
  enum { NEAR = 64 }; // bytes
  int best = STENCIL_NONE;
  int64_t furthest = NEAR;
  for (int depth = 0; depth < view->box.depth; depth++) {
    int64_t stride = find_bent(view, depth) ? INT64_MAX : abs64(view->strides[depth]);
    if (stride > furthest && view->box.spans[depth].last < most)
      best = depth, furthest = stride;
  }
  if (best == STENCIL_NONE) {
    *slices = (struct range){view->low, view->high};
    return 1;
  }
  slices_find(view, best, view->box.spans[best].last + 1, slices);
  return view->box.spans[best].last + 1;
}
