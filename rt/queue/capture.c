#include "rt/queue/capture.h"

#include "rt/cpu/run.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 64 << 10, ALIGNMENT = 128 };

struct capture {
  int array;
  int64_t shift;
  char room[];
};

// The view that reads some of these bytes, or null.
static const struct view *find_reader(const struct entry *entry, struct range bytes) {
  EACH_VIEW (view, &entry->link)
    if (range_meets(bytes, view->low, view->high))
      return view;
  return NULL;
}

// Of the reader's array. It is empty if that cannot be captured, or is not the only one to read the
// bytes.
static struct range hull_of(const struct entry *entry, const struct view *reader,
                            const struct ranges *writes, struct range bytes) {
  const struct stencil_nest *nest = entry->kind == ENTRY_LAUNCH ? entry->launch->nest : NULL;
  int array = reader->access->array;
  struct range hull = {reader->low, reader->high}, none = {0};
  if (!nest || entry->capture || entry->has_twins || entry->launch->is_large || nest->state_words ||
      nest->probe_count || nest->flags & STENCIL_WAVEFRONT || array >= STENCIL_MAX_SHIFTED ||
      !(nest->shifted >> array & 1))
    return none;
  EACH_VIEW (view, &entry->link) {
    if (view->access->array == array)
      hull = (struct range){min64(hull.low, view->low), max64(hull.high, view->high)};
    else if (range_meets(bytes, view->low, view->high))
      return none;
  }
  return hull.high - hull.low <= MOST_BYTES && !ranges_meet(writes, hull.low, hull.high) ? hull
                                                                                         : none;
}

// A kernel may load the whole of an aligned vector. The copy may not lie between an array's rows,
// which are taken not to change.
static bool take(struct entry *entry, int array, struct range hull, const struct ranges *reads,
                 const struct ranges *writes) {
  int64_t size = (int64_t)sizeof(struct capture) + hull.high - hull.low + 3 * (int64_t)ALIGNMENT;
  struct capture *capture = calloc(1, (size_t)size);
  int64_t low = (int64_t)(uintptr_t)capture;
  if (!capture || ranges_meet(reads, low, low + size) || ranges_meet(writes, low, low + size)) {
    free(capture);
    return false;
  }
  capture->array = array;
  capture->shift =
      ((int64_t)(uintptr_t)capture->room + 2 * (int64_t)ALIGNMENT - hull.low) & -ALIGNMENT;
  pages_copy(pointer_to(hull.low + capture->shift), hull.low, hull.high - hull.low);
  for (struct view *view = entry->launch->views;
       view < entry->launch->views + entry->link.view_count; view++)
    if (view_is_kernels(view) && view->access->array == array) {
      view->base += capture->shift;
      view->low += capture->shift;
      view->high += capture->shift;
    }
  entry->capture = capture;
  return true;
}

int64_t capture_all(struct entry *const *entries, int count, const struct ranges *reads,
                    const struct ranges *writes, struct range bytes) {
  int64_t total = 0;
  for (int takes = 0; takes < 2; takes++)
    for (int i = 0; i < count; i++) {
      const struct view *reader = find_reader(entries[i], bytes);
      if (!reader)
        continue;
      struct range hull = hull_of(entries[i], reader, writes, bytes);
      if (!hull.high || (takes && !take(entries[i], reader->access->array, hull, reads, writes)))
        return 0;
      total += takes ? hull.high - hull.low : 0;
    }
  return total;
}

void capture_run_box(const struct entry *entry, const int64_t *first, const int64_t *end,
                     const int64_t *shifts) {
  int64_t own[STENCIL_SHIFTS];
  memcpy(own, shifts, sizeof own);
  own[STENCIL_MAX_PRIVATE + entry->capture->array] += entry->capture->shift;
  cpu_run_box(entry->launch, entry->kernel, first, end, entry_state(entry), own);
}
