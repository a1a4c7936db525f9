// Each access is cut into rows, which are sorted by address. One sweep then brings together just
// the rows whose hulls meet. Only a row's start is stored; its view is built again for the sweep.
#include "rt/legality/by_rows.h"

#include "rt/legality/conflict.h"

#include <stdlib.h>

enum { MAX_ROWS = 1 << 23, MAX_OPEN_ROWS = 1 << 14, MAX_COMPARISONS = 1 << 26 };

struct row {
  int64_t low;
  int32_t access, number;
};

uint32_t rows_mask(const struct launch *launch, const struct view *view) {
  const struct stencil_nest *nest = launch->nest;
  const struct stencil_access *access = view->access;
  uint32_t mask = 0;
  for (int i = 0; i < access->term_count; i++)
    if (access->terms[i].probe != STENCIL_NONE && (view->spread_count || view->wild))
      mask |= nest->probes[access->terms[i].probe].mask;
  for (int i = 0; i < access->guard_count; i++)
    if (__builtin_popcount(nest->probes[access->guards[i]].mask) > 1)
      mask |= nest->probes[access->guards[i]].mask;
  for (int loop = access->loop; loop != STENCIL_NONE; loop = nest->loops[loop].parent)
    if (nest->loops[loop].probe != STENCIL_NONE)
      mask |= nest->probes[nest->loops[loop].probe].mask;
  // Single points would cost more than running the loop.
  uint32_t all = (1u << view->box.depth) - 1;
  return mask == all ? all >> 1 : mask;
}

static void build_row(struct view *row, struct launch *launch, int access, int64_t number) {
  const struct view *whole = &launch->views[access];
  uint32_t mask = rows_mask(launch, whole);
  struct box box = whole->box;
  for (int depth = box.depth - 1; depth >= 0; depth--) {
    struct span *span = &box.spans[depth];
    span->step = 1;
    if (!mask_has(mask, depth))
      continue;
    int64_t count = span->last - span->first + 1;
    span->first = span->last = span->first + number % count;
    number /= count;
  }
  view_build(row, launch, whole->access, &box, VIEW_TIGHT);
}

static int compare_rows(const void *a, const void *b) {
  int64_t first = ((const struct row *)a)->low, second = ((const struct row *)b)->low;
  return (first > second) - (first < second);
}

static bool refuse_as_too_many(struct launch *launch) {
  return launch_refuse(launch, "its accesses may overlap, and there are too many rows to check");
}

// `open` has the rows whose hulls reach beyond the start of the current one.
static bool sweep(struct launch *launch, const struct row *rows, int64_t count, struct view *open) {
  int64_t open_count = 0, comparisons = 0;
  for (int64_t i = 0; i < count; i++) {
    for (int64_t k = open_count - 1; k >= 0; k--)
      if (open[k].high <= rows[i].low && k != --open_count)
        open[k] = open[open_count];
    comparisons += open_count;
    if (open_count == MAX_OPEN_ROWS || comparisons > MAX_COMPARISONS)
      return refuse_as_too_many(launch);
    struct view *view = &open[open_count++];
    build_row(view, launch, rows[i].access, rows[i].number);
    for (int64_t k = 0; k < open_count; k++)
      if (conflict_between(launch, view, &open[k]))
        return conflict_refuse(launch, view, &open[k]);
  }
  return true;
}

static int64_t count_rows(const struct launch *launch, int access) {
  const struct view *view = &launch->views[access];
  return min64(box_size(&view->box, rows_mask(launch, view)), MAX_ROWS + 1);
}

bool rows_check(struct launch *launch, const bool *suspects) {
  int64_t total = 0, count = 0;
  for (int access = 0; access < launch->nest->access_count; access++)
    total += suspects[access] ? count_rows(launch, access) : 0;
  if (total == 0 || total > MAX_ROWS)
    return total == 0 || refuse_as_too_many(launch);

  struct row *rows = malloc((size_t)total * sizeof *rows);
  struct view *open = malloc((size_t)min64(total, MAX_OPEN_ROWS) * sizeof *open);
  bool clear = false;
  if (rows && open) {
    for (int access = 0; access < launch->nest->access_count; access++)
      for (int64_t left = suspects[access] ? count_rows(launch, access) : 0; left-- > 0;) {
        build_row(open, launch, access, left);
        if (!open->empty)
          rows[count++] = (struct row){open->low, access, (int32_t)left};
      }
    qsort(rows, (size_t)count, sizeof *rows, compare_rows);
    clear = sweep(launch, rows, count, open);
  } else {
    launch_refuse(launch, "there is no memory to check its rows");
  }
  free(rows);
  free(open);
  return clear;
}
