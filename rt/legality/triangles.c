// Taken from its tip, each row of a triangle lies outside the square that holds the rows before it.
// So the rows are swept in both directions, and each is compared with one view of all the earlier
// ones. Counters start at zero, so that square may be a box only once its rows are sheared.
#include "rt/legality/triangles.h"

#include "rt/legality/by_rows.h"
#include "rt/legality/conflict.h"

#include <stdlib.h>

enum { MOST_SUSPECTS = 12, SHEARS = 3 };
static const int64_t shears[SHEARS] = {0, -1, 1};

struct sweep {
  struct launch *launch;
  int depth, count;
  const struct view *wholes[MOST_SUSPECTS];
  struct view rows[MOST_SUSPECTS], earlier[MOST_SUSPECTS][SHEARS];
};

static void add_row(struct sweep *sweep, int index, int64_t counter) {
  const struct view *row = &sweep->rows[index];
  for (int k = 0; !row->empty && k < SHEARS; k++) {
    struct view *all = &sweep->earlier[index][k];
    bool is_first = all->empty;
    if (is_first) {
      *all = *sweep->wholes[index];
      all->strides[sweep->depth] += shears[k] * all->strides[sweep->depth + 1];
    }
    for (int depth = 0; depth < row->box.depth; depth++) {
      int64_t shift = depth == sweep->depth + 1 ? shears[k] * counter : 0;
      struct span *span = &all->box.spans[depth], own = row->box.spans[depth];
      *span = (struct span){min64(own.first - shift, is_first ? INT64_MAX : span->first),
                            max64(own.last - shift, is_first ? INT64_MIN : span->last), 1};
    }
  }
}

static bool is_clear(const struct sweep *sweep, int a, int b) {
  const struct view *row = &sweep->rows[a], *other = &sweep->rows[b];
  if (row->empty)
    return true;
  if (b >= a && !other->empty && conflict_between(sweep->launch, row, other))
    return false;
  for (int k = 0; k < SHEARS; k++)
    if (sweep->earlier[b][k].empty || !conflict_between(sweep->launch, row, &sweep->earlier[b][k]))
      return true;
  return false;
}

static bool sweep_rows(struct sweep *sweep, int64_t first, int64_t end, int64_t step) {
  for (int i = 0; i < sweep->count * SHEARS; i++)
    sweep->earlier[i / SHEARS][i % SHEARS].empty = true;
  for (int64_t counter = first; counter != end; counter += step) {
    for (int i = 0; i < sweep->count; i++) {
      const struct stencil_access *access = sweep->wholes[i]->access;
      struct box box = view_whole_box(sweep->launch, access->loop);
      struct span *span = &box.spans[sweep->depth];
      *span = (struct span){counter, min64(counter, span->last), 1};
      view_build(&sweep->rows[i], sweep->launch, access, &box, VIEW_TIGHT);
    }
    for (int i = 0; i < sweep->count * sweep->count; i++)
      if (!is_clear(sweep, i / sweep->count, i % sweep->count))
        return false;
    for (int i = 0; i < sweep->count; i++)
      add_row(sweep, i, counter);
  }
  return true;
}

static bool check(struct sweep *sweep, const bool *suspects) {
  struct launch *launch = sweep->launch;
  uint32_t mask = 0;
  for (int i = 0; i < launch->nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    if (!suspects[i])
      continue;
    if (sweep->count == MOST_SUSPECTS || view->wild || view->spread_count)
      return false;
    sweep->wholes[sweep->count++] = view;
    mask |= rows_mask(launch, view);
  }
  if (__builtin_popcount(mask) != 1 || launch->nest->flags & STENCIL_WAVEFRONT)
    return false;
  int depth = sweep->depth = mask_deepest(mask);
  int64_t end = 0;
  bool has_columns = false;
  for (int i = 0; i < sweep->count; i++) {
    const struct view *view = sweep->wholes[i];
    if (view->box.depth <= depth || depth + 1 == STENCIL_MAX_DEPTH)
      return false;
    end = max64(end, view->box.spans[depth].last + 1);
    has_columns |= 2 * abs64(view->strides[depth + 1]) > abs64(view->strides[depth]);
  }
  return has_columns && (sweep_rows(sweep, 0, end, 1) || sweep_rows(sweep, end - 1, -1, -1));
}

bool triangles_are_apart(struct launch *launch, const bool *suspects) {
  struct sweep *sweep = malloc(sizeof *sweep);
  if (!sweep)
    return false;
  sweep->launch = launch;
  sweep->count = 0;
  bool are_apart = check(sweep, suspects);
  free(sweep);
  return are_apart;
}
