#include "rt/legality/pivots.h"

#include "rt/access/overlap.h"
#include "rt/legality/conflict.h"

// The counter at which the write crosses a read that stands still along this loop, or none.
static int64_t find_crossing(const struct view *write, const struct view *read, int depth) {
  if (!view_is_kernels(write) || !view_has(write, STENCIL_WRITE) || !view_is_kernels(read) ||
      write->wild || read->wild || read->strides[depth] || !write->strides[depth])
    return STENCIL_NONE;
  int64_t distance = read->base - write->base;
  return distance % write->strides[depth] ? STENCIL_NONE : distance / write->strides[depth];
}

struct pivots pivots_find(const struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  struct pivots pivots = {0};
  for (int depth = 0; depth < PIVOT_LOOPS; depth++) {
    int64_t *bounds = pivots.bounds[depth];
    int64_t count = bounds[PIVOT_RANGES] = depth < nest->band ? launch->counts[depth] : 1;
    for (int a = 0; depth < nest->band && a < nest->access_count; a++)
      for (int b = 0; b < nest->access_count; b++) {
        int64_t pivot = find_crossing(&launch->views[a], &launch->views[b], depth);
        if (pivot >= 0 && pivot < count) {
          bounds[1] = pivot;
          bounds[2] = pivot + 1;
        }
      }
  }
  return pivots;
}

// Returns whether anything is left. A span with gaps stays whole, which only makes it hold more.
static bool narrow_to(struct view *view, const struct launch *launch, int depth,
                      const int64_t *bounds) {
  struct span *span = &view->box.spans[depth];
  if (depth < min64(view->box.depth, launch->nest->band) && span->step == 1)
    *span = (struct span){max64(span->first, bounds[0]), min64(span->last, bounds[1] - 1), 1};
  return bounds[0] < bounds[1] && !box_is_empty(&view->box);
}

static bool meets_in_rows(struct launch *launch, const struct pivots *pivots, int rows, int a,
                          int b) {
  // A view that is compared with itself must have one address.
  struct view pair[] = {launch->views[a], launch->views[b]};
  int other = a != b;
  for (int i = 0; i < 2; i++)
    if (!narrow_to(&pair[i], launch, 0, pivots->bounds[0] + rows))
      return false;
  if (overlap_across(pair, pair + other, 0))
    return true;
  for (int columns = 0; columns < PIVOT_RANGES; columns++) {
    struct view boxes[] = {pair[0], pair[1]};
    if (narrow_to(&boxes[0], launch, 1, pivots->bounds[1] + columns) &&
        narrow_to(&boxes[1], launch, 1, pivots->bounds[1] + columns) &&
        conflict_between(launch, boxes, boxes + other))
      return true;
  }
  return false;
}

PART(pivots) bool pivots_allow(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  const struct view *views = launch->views;
  if (nest->state_words || nest->private_count ||
      nest->flags & (STENCIL_WAVEFRONT | STENCIL_ORDERS_ERRNO))
    return false;
  struct pivots pivots = pivots_find(launch);
  for (int a = 0; a < nest->access_count; a++)
    for (int b = 0; b < nest->access_count; b++) {
      if (!view_is_memory(&views[a]) || !view_has(&views[a], STENCIL_WRITE) ||
          !view_is_memory(&views[b]) || !conflict_between(launch, &views[a], &views[b]))
        continue;
      if ((views[a].access->flags | views[b].access->flags) &
          (STENCIL_CELL | STENCIL_FROZEN | STENCIL_DISTINCT))
        return false;
      for (int rows = 0; rows < PIVOT_RANGES; rows++)
        if (meets_in_rows(launch, &pivots, rows, a, b))
          return false;
    }
  launch->skew = CUT_AT_PIVOTS;
  launch->reason[0] = 0;
  return true;
}
