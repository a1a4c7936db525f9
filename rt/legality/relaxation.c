// The probe is run on memory as it is before the launch. That is enough: the first store to change
// a byte that another point reads would itself have read only unchanged bytes.
#include "rt/legality/relaxation.h"

#include "rt/access/inspect.h"
#include "rt/access/overlap.h"
#include "rt/legality/conflict.h"

#include <string.h>

static bool is_same_element(const struct view *a, const struct view *b) {
  return !a->spread_count && !b->spread_count && !b->wild && a->base == b->base &&
         a->access->loop == b->access->loop && a->access->size == b->access->size &&
         !memcmp(a->strides, b->strides, sizeof a->strides);
}

// Halves the write's box for as long as one half lies clear of the read.
static struct box box_that_meets(struct view write, const struct view *read) {
  for (struct span *span = write.box.spans; span < write.box.spans + write.box.depth; span++)
    for (bool shrinks = true; shrinks && span->first < span->last;) {
      int64_t middle = span->first + (span->last - span->first) / 2;
      struct span whole = *span, early = {whole.first, middle, 1},
                  late = {middle + 1, whole.last, 1};
      *span = early;
      bool meets_early = overlap_anywhere(&write, read);
      *span = late;
      shrinks = !meets_early || !overlap_anywhere(&write, read);
      *span = !shrinks ? whole : meets_early ? early : late;
    }
  return write.box;
}

bool relaxation_check(struct launch *launch) {
  enum { FEW_POINTS = 256, POINTS_PER_LOOK = 16 };
  const struct view *write = NULL, *end = launch->views + launch->nest->access_count;
  for (const struct view *view = launch->views; view < end; view++) {
    if (write && view_has(view, STENCIL_WRITE))
      return false;
    write = view_has(view, STENCIL_WRITE) ? view : write;
  }
  if (!write || write->empty || write->wild)
    return false;
  for (const struct view *view = launch->views; view < end; view++) {
    if (view == write || (view_is_memory(view) && is_same_element(write, view))) {
      if (conflict_between(launch, write, view))
        return false;
    } else if (view_is_memory(view) && overlap_anywhere(write, view)) {
      struct box box = box_that_meets(*write, view);
      if (box_size(&box, ~0u) > max64(FEW_POINTS, box_size(&write->box, ~0u) / POINTS_PER_LOOK) ||
          inspect_is_ever_present(launch, (int)launch->nest->probe_count - 1, &box))
        return false;
    }
  }
  return true;
}
