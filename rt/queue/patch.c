#include "rt/queue/patch.h"

#include "rt/base/pages.h"
#include "rt/cpu/run.h"
#include "rt/queue/rows.h"
#include "rt/site/variants.h"

#include <stdlib.h>
#include <string.h>

// A kernel may load the whole of an aligned vector.
enum { ALIGNMENT = 128 };

// Keeps the larger side.
static void forget(struct patch_copy *copy, int64_t low, int64_t high) {
  if (low >= high || !range_meets(copy->known, low, high))
    return;
  if (low - copy->known.low > copy->known.high - high)
    copy->known.high = max64(low, copy->known.low);
  else
    copy->known.low = min64(high, copy->known.high);
}

static struct patch_copy *copy_of(struct patch *patch, const struct view *view) {
  for (struct patch_copy *copy = patch->copies; copy < patch->copies + patch->count; copy++)
    if (range_meets(copy->array, view->low, view->high))
      return copy;
  return NULL;
}

// It may reach past what is written, since the next step reads the borders.
static void add_copy(struct patch *patch, const struct entry *entry, const struct view *view) {
  struct rows rows = rows_of(entry, view, &(struct range){0});
  double length = (double)(rows.stride * rows_count(entry));
  struct range span = {rows.first.low + (int64_t)(patch->from * length),
                       rows.first.low + (int64_t)(patch->to * length)};
  char *memory = rows.stride && patch->count < PATCH_MOST_COPIES
                     ? calloc(1, (size_t)(span.high - span.low + 3 * (int64_t)ALIGNMENT))
                     : NULL;
  if (!memory)
    return;
  struct patch_copy *copy = &patch->copies[patch->count++];
  int64_t shift = ((int64_t)(uintptr_t)memory + 2 * (int64_t)ALIGNMENT - span.low) & -ALIGNMENT;
  *copy = (struct patch_copy){{view->low, view->high}, span, shift, memory};
  for (int64_t i = 0; i < patch->written.count; i++)
    forget(copy, patch->written.items[i].low, patch->written.items[i].high);
}

// A kernel has one shift for all the accesses of an array.
static struct patch_copy *copy_for(struct patch *patch, const struct entry *entry,
                                   const struct view *own) {
  if (entry->kind != ENTRY_LAUNCH)
    return copy_of(patch, own);
  EACH_VIEW (view, &entry->link)
    if (view->access->array == own->access->array && copy_of(patch, view))
      return copy_of(patch, view);
  return NULL;
}

static bool can_shift(const struct entry *entry, const struct view *view) {
  return entry->kind != ENTRY_LAUNCH || (view->access->array < STENCIL_MAX_SHIFTED &&
                                         entry->launch->nest->movable >> view->access->array & 1);
}

// Narrows a range of rows to those for which the view's bytes are known.
static void narrow(struct patch *patch, const struct entry *entry, const struct view *view,
                   struct range *range) {
  const struct patch_copy *copy = copy_for(patch, entry, view);
  if (!copy && !view_has(view, STENCIL_WRITE) &&
      !ranges_meet(&patch->written, view->low, view->high))
    return;
  struct rows rows = rows_of(entry, view, range);
  int64_t below = copy ? copy->known.low - rows.first.low : 0;
  int64_t above = copy ? copy->known.high - rows.first.high : -1;
  if (above < 0 || (!rows.stride && below > 0) || !can_shift(entry, view)) {
    range->high = 0;
  } else if (rows.stride) {
    range->low = max64(range->low, divide_up(max64(below, 0), rows.stride));
    range->high = min64(range->high, above / rows.stride + 1);
  }
}

// Until an entry uses them, the host may still change the bytes that no entry has written.
static void load_unwritten(const struct patch *patch, const struct patch_copy *copy,
                           const struct view *view) {
  for (struct range gap = {0, max64(view->low, copy->known.low)};
       ranges_next_gap(&patch->written, min64(view->high, copy->known.high), &gap);)
    pages_copy(pointer_to(gap.low + copy->shift), gap.low, gap.high - gap.low);
}

static void run_launch(struct patch *patch, const struct entry *entry, struct range rows,
                       int64_t *state) {
  const struct launch *launch = entry->launch;
  int64_t first[STENCIL_MAX_DEPTH] = {rows.low}, end[STENCIL_MAX_DEPTH];
  int64_t shifts[STENCIL_SHIFTS] = {[STENCIL_SERIAL_STATE] = (int64_t)(uintptr_t)state};
  memcpy(end, launch->counts, (size_t)launch->nest->band * sizeof *end);
  end[0] = rows.high;
  EACH_VIEW (view, &entry->link)
    if (copy_for(patch, entry, view))
      shifts[STENCIL_MAX_PRIVATE + view->access->array] = copy_for(patch, entry, view)->shift;
  if (state)
    cpu_run_box(launch, variants_plain(launch->nest), first, end, state, shifts);
  else
    entry_run_box(entry, first, end, shifts);
}

// Its first words are the addresses of its views, but for loads that it has already made.
static void run_host_entry(struct patch *patch, const struct entry *entry, struct range rows) {
  int64_t words[STENCIL_MAX_STORE_WORDS];
  struct entry moved = entry_moved(entry, words);
  int64_t index = 0, addresses = entry->kind == ENTRY_STORE ? 1 + entry->store->load_count
                                                            : entry->link.view_count;
  EACH_VIEW (view, &entry->link) {
    while (index < addresses && words[index] != view->low)
      index++;
    words[index++] += copy_of(patch, view) ? copy_of(patch, view)->shift : 0;
  }
  entry_run_box(&moved, &rows.low, &rows.high, no_shifts);
}

// What the other rows write is unknown, and so is all that another copy has of these addresses.
static void forget_the_rest(struct patch *patch, const struct entry *entry, const struct view *view,
                            struct range range, int64_t count) {
  const struct patch_copy *own = range.low < range.high ? copy_for(patch, entry, view) : NULL;
  struct rows rows = rows_of(entry, view, NULL);
  for (struct patch_copy *copy = patch->copies; copy < patch->copies + patch->count; copy++) {
    if (copy != own) {
      forget(copy, view->low, view->high);
      continue;
    }
    if (range.low > 0)
      forget(copy, view->low, rows.first.high + (range.low - 1) * rows.stride);
    if (range.high < count)
      forget(copy, rows.first.low + range.high * rows.stride, view->high);
  }
  patch->is_broken |= !ranges_add(&patch->written, view->low, view->high);
}

// The variables of its results get their values only when the queue runs.
static void forget_results(struct patch *patch, const struct entry *entry) {
  for (int index = 0; index < entry->launch->nest->delivery_count; index++) {
    struct range place = entry_place(entry, index);
    for (int i = 0; i < patch->count; i++)
      forget(&patch->copies[i], place.low, place.high);
    patch->is_broken |= !ranges_add(&patch->written, place.low, place.high);
  }
}

int64_t patch_run(struct patch *patch, const struct entry *entry, int64_t *state) {
  enum { FEWEST_BYTES = 4096 }; // of an array; a shorter range is most likely a border of one
  int64_t count = rows_count(entry);
  struct range rows = {0, patch->is_broken ? 0 : count};
  // A row of a wavefront needs all before it. And only the real boxes tell which error is the last.
  if (entry->kind == ENTRY_LAUNCH &&
      entry->launch->nest->flags & (STENCIL_WAVEFRONT | STENCIL_ORDERS_ERRNO))
    rows.high = 0;
  EACH_VIEW (view, &entry->link)
    if (view_has(view, STENCIL_WRITE) && view->high - view->low >= FEWEST_BYTES &&
        can_shift(entry, view) && !copy_of(patch, view))
      add_copy(patch, entry, view);
  bool is_bounded = false;
  EACH_VIEW (view, &entry->link) {
    narrow(patch, entry, view, &rows);
    is_bounded |= copy_for(patch, entry, view) != NULL;
  }
  if (!is_bounded) // it only reads, and nothing that has changed
    rows = (struct range){max64(rows.low, (int64_t)(patch->from * (double)count)),
                          min64(rows.high, (int64_t)(patch->to * (double)count))};
  EACH_VIEW (view, &entry->link)
    if (rows.low < rows.high && copy_for(patch, entry, view))
      load_unwritten(patch, copy_for(patch, entry, view), view);
  if (rows.low < rows.high && entry->kind == ENTRY_LAUNCH)
    run_launch(patch, entry, rows, state);
  else if (rows.low < rows.high)
    run_host_entry(patch, entry, rows);
  EACH_VIEW (view, &entry->link)
    if (view_has(view, STENCIL_WRITE))
      forget_the_rest(patch, entry, view, rows, count);
  if (entry->kind == ENTRY_LAUNCH)
    forget_results(patch, entry);
  return max64(rows.high - rows.low, 0);
}

void patch_free(struct patch *patch) {
  for (int i = 0; i < patch->count; i++)
    free(patch->copies[i].memory);
  ranges_free(&patch->written);
}
