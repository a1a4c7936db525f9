#include "rt/legality/covers.h"

#include "rt/access/view.h"

#include <string.h>

const struct stencil_private *covers_find_private(const struct stencil_nest *nest, int array) {
  for (int i = 0; i < nest->private_count; i++)
    if (nest->privates[i].array == array)
      return &nest->privates[i];
  return NULL;
}

// In a recurrence such as c[j] = f(c[j - 1]), all reads but the first few take what the loop wrote
// itself. Cuts the hull down to those few.
static void cut_to_first_reads(const struct view *read, const struct view *write, int64_t *low,
                               int64_t *high) {
  int depth = read->box.depth - 1;
  struct span span = read->box.spans[depth];
  int64_t stride = read->strides[depth], ahead = write->base - read->base;
  if (read->spread_count || stride == 0 ||
      read->high - read->low != abs64(stride) * (span.last - span.first) + read->access->size ||
      memcmp(read->strides, write->strides, sizeof read->strides) != 0 || ahead % stride != 0 ||
      ahead / stride <= 0 || write->access->size < read->access->size)
    return;
  int64_t covered = span.last + 1 - ahead / stride;
  if (covered > 0 && stride > 0)
    *high = min64(*high, read->high - covered * stride);
  else if (covered > 0)
    *low = max64(*low, read->low - covered * stride);
}

// Whether the writes that come before `read` leave no gap in it.
static bool is_covered(const struct launch *launch, int read) {
  const struct stencil_nest *nest = launch->nest;
  int64_t low = launch->views[read].low, high = launch->views[read].high;
  for (bool progress = !launch->views[read].wild; progress && low < high;) {
    progress = false;
    for (int i = 0; i < nest->cover_count; i++) {
      const struct view *write = &launch->views[nest->covers[i].write];
      if (nest->covers[i].read != read || write->empty || write->wild || write->spread_count)
        continue;
      if (nest->covers[i].same_loop) {
        cut_to_first_reads(&launch->views[read], write, &low, &high);
      } else if (write->low <= low && low < write->high && view_widest_gap(write) == 0) {
        low = write->high;
        progress = true;
      }
    }
  }
  return low >= high;
}

bool covers_check(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  for (int i = 0; i < nest->access_count; i++) {
    const struct view *view = &launch->views[i];
    const struct stencil_private *array = covers_find_private(nest, view->access->array);
    if (array && array->kind == STENCIL_SCRATCH && !view->empty && view_has(view, STENCIL_READ) &&
        !view_has(view, STENCIL_COVERED) && !is_covered(launch, i))
      return launch_refuse(launch, "%s may read what an earlier iteration left there",
                           nest->text + view->access->name);
  }
  return true;
}
