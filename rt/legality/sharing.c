#include "rt/legality/sharing.h"

#include "rt/access/view.h"
#include "rt/base/maps.h"
#include "rt/base/ranges.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"

#include <stdlib.h>

enum {
  SMALL_WORK = 1 << 20,       // a system call for each array would show
  LEAST_SHARED_WORK = 1 << 21 // and so would reading the list of mappings
};

// What was found private during one hold of signals, in which this thread can map nothing.
static __thread struct {
  int64_t hold;
  unsigned count;
  struct range hulls[64];
} known;

static __thread int64_t hold_with_files;

enum { KNOWN = sizeof known.hulls / sizeof *known.hulls };

// Other mappings lie between the heap and the stack.
static bool is_ordinary(struct range hull) {
  return maps_is_ordinary(hull.low) && maps_is_ordinary(hull.high - 1) &&
         stack_is_own(pointer_to(hull.low)) == stack_is_own(pointer_to(hull.high - 1));
}

static struct range common(struct range a, struct range b) {
  return (struct range){max64(a.low, b.low), min64(a.high, b.high)};
}

static bool is_empty(struct range range) {
  return range.low >= range.high;
}

static bool is_known(struct range part) {
  if (!known.hold || known.hold != signals_hold_number())
    known.count = 0;
  known.hold = signals_hold_number();
  for (unsigned i = 0; i < known.count && i < KNOWN; i++)
    if (known.hulls[i].low <= part.low && part.high <= known.hulls[i].high)
      return true;
  return false;
}

static bool may_be_shared(struct range hull) {
  if (is_known(hull))
    return false;
  if (maps_may_be_shared(hull.low, hull.high))
    return true;
  known.hulls[known.count++ % KNOWN] = hull;
  return false;
}

static struct range hull_of(const struct view *view) {
  return (struct range){view->low, view->high};
}

// Any page of an array may have a mapping of its own, so this asks about the hull of all its views.
static bool any_may_be_shared(struct launch *launch, int flag) {
  const struct view *end = launch->views + launch->nest->access_count;
  uint64_t asked = 0;
  for (const struct view *view = launch->views; view < end; view++) {
    bool is_cell = view_has(view, STENCIL_CELL);
    uint64_t bit = is_cell || view->access->array >= 64 ? 0 : (uint64_t)1 << view->access->array;
    if (view->empty || !view_has(view, flag) || asked & bit || (is_cell && flag == STENCIL_READ))
      continue;
    asked |= bit;
    struct range hull = hull_of(view);
    for (const struct view *other = view + 1; bit && other < end; other++)
      if (other->access->array == view->access->array && !other->empty && view_has(other, flag))
        hull = (struct range){min64(hull.low, other->low), max64(hull.high, other->high)};
    if ((is_cell || launch->work < SMALL_WORK) && is_ordinary(hull))
      continue;
    launch->asked_system = true;
    if (may_be_shared(hull))
      return true;
  }
  return false;
}

// The mappings of files.
struct files {
  struct mapping *items;
  int count;
};

static bool add_file(void *context, const struct mapping *mapping, const char *name) {
  enum { STEP = 256 };
  (void)name;
  struct files *files = context;
  if (!mapping->device && !mapping->inode)
    return true;
  struct mapping *items =
      files->count % STEP ? files->items
                          : realloc(files->items, (size_t)(files->count + STEP) * sizeof *items);
  if (items)
    (files->items = items)[files->count++] = *mapping;
  return items;
}

#define EACH_FILE(each, files)                                                                     \
  for (const struct mapping *(each) = (files)->items; (each) < (files)->items + (files)->count;    \
       (each)++)

// The addresses in `other` of those bytes of `hull` that lie in `own`.
static struct range twin_of(struct range hull, const struct mapping *own,
                            const struct mapping *other) {
  struct range part = common(hull, (struct range){own->low, own->high});
  if (is_empty(part) || own == other || own->device != other->device || own->inode != other->inode)
    return (struct range){0};
  int64_t shift = (other->low - other->offset) - (own->low - own->offset);
  return common((struct range){part.low + shift, part.high + shift},
                (struct range){other->low, other->high});
}

// The view that meets a written one at another address, or null. Notes whether that is shared.
static const struct view *find_twin(struct launch *launch, const struct files *files,
                                    const struct view *write) {
  EACH_FILE (own, files) {
    if (!own->is_shared || is_empty(common(hull_of(write), (struct range){own->low, own->high})))
      continue;
    launch->writes_shared = true;
    EACH_FILE (other, files) {
      struct range twin = twin_of(hull_of(write), own, other);
      for (int i = 0; !is_empty(twin) && i < launch->nest->access_count; i++)
        if (view_is_memory(&launch->views[i]) &&
            !is_empty(common(twin, hull_of(&launch->views[i]))))
          return &launch->views[i];
    }
  }
  return NULL;
}

bool sharing_allows(struct launch *launch) {
  if (!any_may_be_shared(launch, STENCIL_WRITE))
    return true;
  if (launch->may_decline && launch->work < LEAST_SHARED_WORK)
    return launch_refuse(launch, "checking its shared mapping would take as long as the loop");
  struct files files = {0};
  bool allowed = maps_read(add_file, &files) ||
                 launch_refuse(launch, "it writes a shared mapping, and /proc cannot be read");
  const char *text = launch->nest->text;
  for (int i = 0; allowed && i < launch->nest->access_count; i++) {
    const struct view *write = &launch->views[i];
    const struct view *twin =
        !write->empty && view_has(write, STENCIL_WRITE) ? find_twin(launch, &files, write) : NULL;
    allowed = !twin || launch_refuse(launch,
                                     "the write to %s may overlap %s, in a second mapping "
                                     "of the same pages",
                                     text + write->access->name, text + twin->access->name);
  }
  free(files.items);
  return allowed;
}

static bool has_writable_twin(const struct files *files, struct range hull) {
  EACH_FILE (other, files)
    if (other->is_shared && other->is_writable)
      EACH_FILE (own, files)
        if (!is_empty(twin_of(hull, own, other)))
          return true;
  return false;
}

// Host code could change what a waiting launch reads, unnoticed, through another address.
bool sharing_may_wait(struct launch *launch) {
  if (launch->writes_shared || !any_may_be_shared(launch, STENCIL_READ))
    return !launch->writes_shared;
  signals_hold();
  hold_with_files = signals_hold_number();
  struct files files = {0};
  bool may_wait = maps_read(add_file, &files);
  for (int i = 0; may_wait && i < launch->nest->access_count; i++)
    may_wait = !view_is_kernels(&launch->views[i]) ||
               !has_writable_twin(&files, hull_of(&launch->views[i]));
  free(files.items);
  return may_wait;
}

bool sharing_reads_files(void) {
  return hold_with_files == signals_hold_number();
}

bool sharing_may_defer(int64_t low, int64_t high) {
  struct range hull = {low, high};
  return (high - low < SMALL_WORK && is_ordinary(hull)) || !may_be_shared(hull);
}
