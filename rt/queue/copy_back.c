// It goes by the addresses of each row, so flat arrays and row tables are alike, and so are rows
// that have two names. What it finds for one step it narrows for all that repeat it.
#include "rt/queue/copy_back.h"

#include "rt/access/slices.h"
#include "rt/site/variants.h"

#include <stdlib.h>

enum {
  LONGEST_STEP = 48, // entries
  MOST_LAG = 2,
  EDGE = 8 // what touches only so many columns at the side does not bar its rows
};

struct row {
  int64_t start, index;
};

struct finder {
  struct copy_back plan; // first, so that a list of these is a list of those
  const struct launch *sweep;
  int64_t rows, columns, bytes;                      // the last of a row
  struct row *sorted[STENCIL_MAX_SHORTCUTS][PLACES]; // null where there is none
  struct range *found;                               // room for `most_found`
  int64_t most_found;
  int64_t seen[LONGEST_STEP]; // each link of the step before, and the copies made by then
};

static bool is_dense(const struct view *view, int depth, int64_t count) {
  return view->box.depth == 2 && view->strides[depth] == view->access->size &&
         view->box.spans[depth].first == 0 && view->box.spans[depth].last == count - 1;
}

// The ranges of a view's rows, in `found`, if each is just that of so many elements side by side.
static bool find_exact_rows(struct finder *finder, const struct view *view, int rows, int columns,
                            const int64_t *counts) {
  if (!view_is_kernels(view) || !is_dense(view, columns, counts[columns]) ||
      counts[rows] > finder->most_found)
    return false;
  slices_find(view, rows, counts[rows], finder->found);
  for (const struct range *row = finder->found; row < finder->found + counts[rows]; row++)
    if (row->low > row->high || row->high - row->low != counts[columns] * view->access->size)
      return false;
  return true;
}

static bool find_sweep_rows(struct finder *finder, const struct view *view) {
  const int64_t *order = finder->sweep->nest->order;
  return view->access->size == finder->plan.size &&
         find_exact_rows(finder, view, (int)order[0], (int)order[1], finder->sweep->counts);
}

static bool find_copy_rows(struct finder *finder, const struct route *route,
                           const struct link *copy, struct view view, int64_t *counts) {
  counts[0] = route->fold ? copy->counts[0] / route->fold : copy->counts[0];
  counts[1] = route->fold ? route->fold : copy->counts[1];
  if (route->fold) {
    if (view.spread_count || view.box.depth != 1)
      return false;
    view.strides[1] = view.strides[0];
    view.strides[0] *= route->fold;
    view.box = (struct box){2, {{0, counts[0] - 1, 1}, {0, route->fold - 1, 1}}};
  }
  return view.access->size == route->size &&
         find_exact_rows(finder, &view, route->rows, route->columns, counts);
}

// Whether this copy takes all of a store, row by row. If so, it completes the route.
static bool follow(struct finder *finder, struct route *route, const struct link *copy,
                   const struct view *from, const struct view *to) {
  const int64_t *stored = route->starts[FROM];
  int64_t counts[2];
  if (!find_copy_rows(finder, route, copy, *from, counts))
    return false;
  const struct range *found = finder->found;
  int64_t spare = counts[route->rows] - finder->rows;
  for (route->top = 0; route->top <= spare && !range_meets(*found, *stored, *stored + 1); found++)
    route->top++;
  if (route->top > spare)
    return false;
  int64_t offset = *stored - found->low;
  for (int64_t row = 0; row < finder->rows; row++)
    if (stored[row] != found[row].low + offset || stored[row] + finder->bytes > found[row].high)
      return false;
  if (offset % route->size || finder->plan.size % route->size ||
      !find_copy_rows(finder, route, copy, *to, counts))
    return false;
  route->left = offset / route->size;
  for (int64_t row = 0; row < finder->rows; row++)
    route->starts[TO][row] = found[row].low + offset;
  return true;
}

// The view whose bytes a store of an entry copies, or null.
static const struct view *source_of(const struct entry *entry, const struct view *store) {
  if (entry->kind == ENTRY_LAUNCH && !entry->capture && store->access->copied)
    return &entry->link.views[store->access->copied - 1];
  return entry->kind == ENTRY_MOVE ? store + 1 : NULL;
}

// Makes it the copy of those stores that it takes, unless it does anything else.
static void add_copy(struct finder *finder, const struct entry *entry,
                     const struct projection *projection) {
  const struct link *link = &entry->link;
  struct route *routes = finder->plan.routes, *end = routes + finder->plan.variant->tap_count;
  const struct route *last = NULL;
  bool is_whole = link->band == (projection->fold ? 1 : 2);
  EACH_VIEW (to, link) {
    if (!is_whole || !view_has(to, STENCIL_WRITE))
      continue;
    const struct view *from = source_of(entry, to);
    struct route *route = from ? routes : end;
    for (; route < end; route++) {
      if (route->like != STENCIL_NONE || **route->starts < from->low ||
          **route->starts >= from->high)
        continue;
      route->fold = projection->fold;
      route->rows = route->fold ? 0 : (int)entry->launch->nest->order[0];
      route->columns = 1 - route->rows;
      route->size = to->access->size;
      if (follow(finder, route, link, from, to))
        break;
    }
    is_whole = route < end && (!last || last->top == route->top);
    if (is_whole)
      route->like = projection->like, last = route;
  }
  for (struct route *route = routes; !is_whole && route < end; route++)
    if (route->like == projection->like)
      route->like = STENCIL_NONE;
}

static int by_start(const void *a, const void *b) {
  int64_t first = ((const struct row *)a)->start, second = ((const struct row *)b)->start;
  return (first > second) - (first < second);
}

// Returns whether they are apart.
static bool sort_rows(const struct finder *finder, const int64_t *starts, struct row *sorted) {
  bool rises = true;
  for (int64_t row = 0; row < finder->rows; row++) {
    sorted[row] = (struct row){starts[row], row};
    rises &= !row || starts[row - 1] < starts[row];
  }
  if (!rises)
    qsort(sorted, (size_t)finder->rows, sizeof *sorted, by_start);
  for (int64_t row = 1; row < finder->rows; row++)
    if (sorted[row - 1].start + finder->bytes > sorted[row].start)
      return false;
  return true;
}

static const struct row *first_after(const struct finder *finder, const struct row *sorted,
                                     int64_t address) {
  return sorted + BISECT(i, finder->rows, sorted[i].start + finder->bytes > address);
}

#define EACH_ROW_IN(each, finder, sorted, bytes_low, bytes_high)                                   \
  for (const struct row *(each) = first_after(finder, sorted, bytes_low);                          \
       (each) < (sorted) + (finder)->rows && (each)->start < (bytes_high); (each)++)

static bool may_meet(const struct finder *finder, const struct row *sorted,
                     const struct view *view) {
  return sorted && sorted->start < view->high &&
         view->low < sorted[finder->rows - 1].start + finder->bytes;
}

static void bar(struct finder *finder, const struct row *row, struct range bytes) {
  struct copy_back *plan = &finder->plan;
  int64_t first = max64(bytes.low - row->start, 0) / plan->size;
  int64_t end = divide_up(bytes.high - row->start, plan->size);
  if (end <= EDGE)
    plan->left = max64(plan->left, end);
  else if (first >= finder->columns - EDGE)
    plan->right = min64(plan->right, first);
  else
    plan->is_barred[row->index] = true;
}

// Returns whether the view meets any of these rows.
static bool keep_clear(struct finder *finder, const struct row *sorted, const struct view *view) {
  if (!may_meet(finder, sorted, view))
    return false;
  bool meets = false;
  int64_t count = slices_find_best(view, finder->most_found, finder->found);
  for (const struct range *bytes = finder->found; bytes < finder->found + count; bytes++)
    EACH_ROW_IN(row, finder, sorted, bytes->low, bytes->high) {
      bar(finder, row, *bytes);
      meets = true;
    }
  return meets;
}

// Of the sweep, from the rows that its copy overwrites.
static void add_load(struct finder *finder, const struct row *sorted, const struct view *view) {
  struct copy_back *plan = &finder->plan;
  if (!may_meet(finder, sorted, view) || !find_sweep_rows(finder, view)) {
    keep_clear(finder, sorted, view);
    return;
  }
  for (int64_t reader = 0; reader < finder->rows; reader++) {
    struct range bytes = finder->found[reader];
    EACH_ROW_IN(row, finder, sorted, bytes.low, bytes.high)
    if (reader - row->index > MOST_LAG || row->start - bytes.low > STENCIL_PAIR_REACH * plan->size)
      bar(finder, row, bytes);
    else
      plan->lag = max64(plan->lag, reader - row->index);
  }
}

// Fills `sorted`. Returns whether all those rows are apart, and none that the sweep stores is read.
static bool separate(struct finder *finder, struct row *room) {
  struct row **all = *finder->sorted;
  for (int i = 0; i < PLACES * finder->plan.variant->tap_count; i++) {
    const struct route *route = &finder->plan.routes[i / PLACES];
    if (i % PLACES == TO && route->like == STENCIL_NONE)
      continue;
    struct row *sorted = all[i] = room + i * finder->rows;
    if (!sort_rows(finder, route->starts[i % PLACES], sorted))
      return false;
    for (int other = 0; other < i; other++)
      for (const struct row *own = sorted; all[other] && own < sorted + finder->rows; own++)
        EACH_ROW_IN(row, finder, all[other], own->start, own->start + finder->bytes)
    return false;
    const struct launch *sweep = finder->sweep;
    for (const struct view *view = sweep->views; view < sweep->views + sweep->nest->access_count;
         view++)
      if (!view_is_kernels(view) || !view_has(view, STENCIL_READ))
        continue;
      else if (i % PLACES == TO)
        add_load(finder, sorted, view);
      else if (keep_clear(finder, sorted, view))
        return false;
  }
  return true;
}

// For the step from `first` up to `end`. Null for want of memory.
static struct finder *new_finder(const struct chain *chain, struct entry *const *entries, int first,
                                 int end, const struct stencil_variant *variant) {
  const struct launch *sweep = entries[first]->launch;
  int64_t rows = sweep->counts[sweep->nest->order[0]], lists = PLACES * variant->tap_count;
  int64_t columns = sweep->counts[sweep->nest->order[1]], most_found = 2 * rows;
  int64_t size = sweep->views[variant->taps->store].access->size;
  struct finder *finder =
      calloc(1, sizeof *finder + (size_t)most_found * sizeof(struct range) +
                    (size_t)(lists * rows) * (sizeof(struct row) + sizeof(int64_t)) + (size_t)rows);
  if (!finder)
    return NULL;
  struct row *room = (struct row *)((struct range *)(finder + 1) + most_found);
  int64_t *starts = (int64_t *)(room + lists * rows);
  *finder = (struct finder){{NULL, variant, chain->projections[first].like, size, .right = columns,
                             .is_barred = (bool *)(starts + lists * rows)},
                            sweep,
                            rows,
                            columns,
                            columns * size,
                            .found = (struct range *)(finder + 1),
                            .most_found = most_found};
  bool suits = true, has_copy = false;
  struct route *routes = finder->plan.routes;
  for (int i = 0; suits && i < variant->tap_count; i++, starts += PLACES * rows) {
    routes[i] = (struct route){STENCIL_NONE, .starts = {starts, starts + rows}};
    suits = find_sweep_rows(finder, &sweep->views[variant->taps[i].store]);
    for (int64_t row = 0; suits && row < rows; row++)
      starts[row] = finder->found[row].low;
  }
  for (int i = first + 1; suits && i < end; i++)
    add_copy(finder, entries[i], &chain->projections[i]);
  for (int i = 0; suits && i < variant->tap_count; i++)
    has_copy |= routes[i].like != STENCIL_NONE;
  if (!has_copy || !separate(finder, room))
    finder->plan.variant = NULL;
  return finder;
}

// Nothing else may touch what is stored, nor what is overwritten before its copy.
static void add_step(struct finder *finder, const struct chain *chain, struct entry *const *entries,
                     int first, int end) {
  uint8_t *copies = entries[first]->copies;
  int64_t waiting = 0;
  for (int i = 0; i < finder->plan.variant->tap_count; i++)
    waiting |= (finder->plan.routes[i].like != STENCIL_NONE) << i;
  for (int at = 1; at < end - first; at++) {
    int like = chain->projections[first + at].like;
    int64_t situation = (like + 1) << STENCIL_MAX_SHORTCUTS | waiting;
    for (int i = 0; i < finder->plan.variant->tap_count; i++)
      if (waiting >> i & 1 && like == finder->plan.routes[i].like) {
        copies[i] = (uint8_t)at;
        waiting &= ~(1 << i);
      } else if (finder->sorted[i][TO] && situation != finder->seen[at]) {
        EACH_VIEW (view, &chain->links[first + at])
          for (int place = FROM; place <= (waiting >> i & 1); place++)
            keep_clear(finder, finder->sorted[i][place], view);
      }
    finder->seen[at] = situation;
  }
  entries[first]->copy_back = waiting ? NULL : &finder->plan;
}

struct copy_back *copy_back_find(const struct chain *chain, struct entry *const *entries) {
  struct copy_back *list = NULL;
  for (int first = 0; first < chain->count; first++) {
    const struct entry *entry = entries[first];
    const struct stencil_variant *variant =
        entry->kind == ENTRY_LAUNCH && !entry->capture
            ? variants_find(entry->launch->nest, STENCIL_SHORTCUTS)
            : NULL;
    int like = chain->projections[first].like, end = first + 1;
    int limit = variant ? (int)min64(chain->count, first + LONGEST_STEP) : end;
    while (end < limit && chain->projections[end].like != like)
      end++;
    if (end >= limit)
      continue;
    struct copy_back *plan = list;
    while (plan && plan->like != like)
      plan = plan->next;
    if (!plan && (plan = (struct copy_back *)new_finder(chain, entries, first, end, variant))) {
      plan->next = list;
      list = plan;
    }
    if (plan && plan->variant)
      add_step((struct finder *)plan, chain, entries, first, end);
  }
  return list;
}

void copy_back_free(struct copy_back *list) {
  for (struct copy_back *next; list; list = next) {
    next = list->next;
    free(list);
  }
}
