#include "rt/verify/batch.h"

#include "rt/base/sets.h"
#include "rt/verify/leeway.h"
#include "rt/verify/verify.h"

#include <stdlib.h>

struct saved {
  struct saved *next;
  struct ranges bytes;
  char *snapshot;
};

static __thread struct batch {
  struct saved *first;
  struct ranges bytes; // of all those, which do not meet
  bool has_guess, is_broken;
} batch;

void batch_save(const struct ranges *bytes, bool is_guess) {
  batch.has_guess |= is_guess;
  if (ranges_hold_all(&batch.bytes, bytes))
    return;
  struct saved *saved = malloc(sizeof *saved);
  if ((batch.is_broken |= !saved)) {
    free(saved);
    return;
  }
  int64_t size;
  *saved = (struct saved){batch.first, ranges_without(bytes, &batch.bytes), NULL};
  batch.first = saved;
  if ((saved->snapshot = snapshot_allocate(&saved->bytes, 1, &size)))
    snapshot_take(&saved->bytes, NULL, saved->snapshot);
  batch.is_broken |= !saved->snapshot;
  ranges_add_all(&batch.bytes, &saved->bytes);
}

void batch_forget(void) {
  for (struct saved *saved; (saved = batch.first); free(saved)) {
    batch.first = saved->next;
    ranges_free(&saved->bytes);
    free(saved->snapshot);
  }
  ranges_free(&batch.bytes);
  batch.has_guess = batch.is_broken = false;
}

static void set_back(char *room) {
  for (const struct saved *saved = batch.first; saved; saved = saved->next) {
    snapshot_take(&saved->bytes, NULL, room);
    snapshot_restore(&saved->bytes, NULL, saved->snapshot, room);
  }
}

// Whether its second run may meet other values than the program did: it approximates, or leaves a
// result in memory, which only its site stores.
static bool may_drift(const struct entry *entry) {
  const struct launch *launch = entry->launch;
  bool drifts = launch->nest->leeway & STENCIL_APPROXIMATES;
  for (int i = 0; i < launch->nest->access_count; i++)
    drifts |=
        view_has(&launch->views[i], STENCIL_CELL) && view_has(&launch->views[i], STENCIL_WRITE);
  return drifts;
}

// The launch's view tells the type of the byte that differs, and so whether it is a NaN's.
static bool judge(const struct entry *entry, const struct differences *found) {
  int64_t address = found->element.address;
  EACH_VIEW (view, &entry->link) {
    if (address < view->low || address >= view->high)
      continue;
    struct element element = element_in(view, address, found->bytes->items[found->range]);
    if (element.size == 1 && view->access->size > 1) // it lies between the view's elements
      continue;
    int64_t offset = found->offset + element.address - address;
    if (!leeway_allows(&(struct leeway){.launch = entry->launch}, element, found->first + offset,
                       found->second + offset)) {
      char place[ELEMENT_PLACE];
      element_locate(entry->launch, element, place);
      verify_fail(entry->launch->nest, place, element, found->first + offset,
                  found->second + offset, NULL);
    }
    return true;
  }
  return false;
}

void batch_verify(struct entry *const *entries, int count, queue_runner *together, void *device) {
  for (int i = 0; i < count; i++)
    batch.is_broken |= batch.has_guess && entries[i]->kind == ENTRY_LAUNCH && may_drift(entries[i]);
  int64_t size;
  char *real = batch.first && !batch.is_broken ? snapshot_allocate(&batch.bytes, 3, &size) : NULL;
  if (real) {
    char *alone = real + size, *joined = alone + size;
    snapshot_take(&batch.bytes, NULL, real);
    set_back(joined);
    for (int i = 0; i < count; i++)
      entry_run(entries[i]);
    snapshot_take(&batch.bytes, NULL, alone);
    set_back(joined);
    together(entries, count, 0, device);
    snapshot_take(&batch.bytes, NULL, joined);
    for (struct differences found = {NULL, &batch.bytes, .first = joined, alone};
         snapshot_next_difference(&found);)
      for (int i = count - 1; i >= 0; i--)
        if (entries[i]->kind == ENTRY_LAUNCH && judge(entries[i], &found))
          break;
    snapshot_restore(&batch.bytes, NULL, real, joined);
  }
  free(real);
  batch_forget();
}
