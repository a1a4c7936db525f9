#include "rt/queue/pairs.h"

#include "rt/access/overlap.h"
#include "rt/base/settings.h"
#include "rt/queue/rectangle.h"
#include "rt/site/variants.h"

// Of a row; or its ends cost more than its middle gains.
static int64_t fewest_points(const struct launch *launch, const struct stencil_variant *variant) {
  enum { FEWEST_VECTORS = 40, FEWEST_WITH_TABLES = 96 };
  int64_t vectors = launch->nest->probe_count ? FEWEST_WITH_TABLES : FEWEST_VECTORS;
  return (settings.forces_steps ? 1 : vectors) * variant->lanes;
}

static int64_t lag_of(const struct stencil_variant *variant) {
  int64_t lag = 0;
  for (int64_t i = 0; i < variant->tap_count; i++)
    lag = max64(lag, variant->taps[i].offsets[1]);
  return lag;
}

// A view of a launch, by rows and columns.
struct grid {
  int64_t base, pitch, size, columns;
};

// Its size is zero unless the elements of its rows lie side by side.
static struct grid grid_of(const struct launch *launch, const struct view *view) {
  const int64_t *order = launch->nest->order;
  bool is_dense =
      !view->empty && !view->spread_count && view->strides[order[1]] == view->access->size;
  return (struct grid){view->base, view->strides[order[0]], is_dense ? view->access->size : 0,
                       launch->counts[order[1]]};
}

// Whether a point of `b` meets only the point of `a` whose counters are so many rows, and then
// `columns`, greater. So no row may reach around into the next.
static bool meets_at(struct grid a, struct grid b, int64_t rows, int64_t *columns) {
  int64_t bytes = b.base - a.base - rows * a.pitch;
  if (!a.size || a.size != b.size || a.pitch != b.pitch || bytes % a.size)
    return false;
  *columns = bytes / a.size;
  return (max64(*columns + b.columns, a.columns) - min64(*columns, 0)) * a.size <= abs64(a.pitch);
}

// Whether the pair's order has each point of `a` before those of `b` that it meets.
static bool is_before(struct grid a, struct grid b, const int64_t *ahead, int64_t lag) {
  for (int64_t rows = lag, columns; rows >= -STENCIL_PAIR_REACH; rows--)
    if (meets_at(a, b, rows - ahead[0], &columns))
      return columns + ahead[1] <= STENCIL_PAIR_REACH;
  return false;
}

// Finds by how much the counters of the second lead, as the first tap has it.
static bool find_lead(const struct launch *first, const struct launch *second,
                      const struct stencil_tap *tap, int64_t *ahead) {
  struct grid store = grid_of(first, &first->views[tap->store]);
  struct grid load = grid_of(second, &second->views[tap->access]);
  for (int64_t rows = -2 * (int64_t)STENCIL_PAIR_REACH, columns;
       rows <= 2 * (int64_t)STENCIL_PAIR_REACH; rows++)
    if (meets_at(store, load, rows, &columns)) {
      ahead[0] = tap->offsets[1] - rows, ahead[1] = tap->offsets[0] - columns;
      return true;
    }
  return false;
}

static bool is_written(const struct link *link, const struct view *load, const struct view *store) {
  EACH_VIEW (other, link)
    if (other != store && view_has(other, STENCIL_WRITE) && overlap_anywhere(other, load))
      return true;
  return false;
}

static bool has_stores_apart(const struct link *link) {
  EACH_VIEW (store, link)
    if (view_has(store, STENCIL_WRITE) && is_written(link, store, store))
      return false;
  return true;
}

static bool may_pair(const struct entry *earlier, const struct entry *later,
                     const struct stencil_variant *variant, int64_t *ahead) {
  const struct launch *first = earlier->launch, *second = later->launch;
  if (first->counts[first->nest->order[1]] < fewest_points(first, variant) ||
      !has_stores_apart(&earlier->link) || !has_stores_apart(&later->link) ||
      !find_lead(first, second, variant->taps, ahead))
    return false;
  for (int64_t i = 0, columns; i < variant->tap_count; i++) {
    const struct stencil_tap *tap = &variant->taps[i];
    const struct view *load = &second->views[tap->access], *store = &first->views[tap->store];
    if (!meets_at(grid_of(first, store), grid_of(second, load), tap->offsets[1] - ahead[0],
                  &columns) ||
        columns != tap->offsets[0] - ahead[1] || is_written(&earlier->link, load, store) ||
        is_written(&later->link, load, NULL))
      return false;
  }
  EACH_VIEW (a, &earlier->link)
    EACH_VIEW (b, &later->link)
      if ((view_has(a, STENCIL_WRITE) || view_has(b, STENCIL_WRITE)) && overlap_anywhere(a, b) &&
          !is_before(grid_of(first, a), grid_of(second, b), ahead, lag_of(variant)))
        return false;
  return true;
}

// Twins share their launches, and so the verdict.
void pairs_match(struct entry *const *entries, int count) {
  enum { FARTHEST = 64 };
  const struct entry *earlier = *entries;
  const struct stencil_variant *variant =
      earlier->kind == ENTRY_LAUNCH ? variants_find(earlier->launch->nest, STENCIL_PAIRS) : NULL;
  for (int i = 1; variant && i < count && i <= FARTHEST; i++) {
    const struct entry *later = entries[i];
    int64_t ahead[2];
    if (later->kind != ENTRY_LAUNCH || later->launch->nest->variable != variant->second)
      continue;
    if (later->launch->follows != earlier->launch && !earlier->capture && !later->capture &&
        may_pair(earlier, later, variant, ahead)) {
      later->launch->follows = earlier->launch;
      later->launch->ahead[0] = ahead[0], later->launch->ahead[1] = ahead[1];
      earlier->launch->pairs = variant;
    }
    return;
  }
}

static struct rectangle box_of(const struct entry *entry, const int64_t *first,
                               const int64_t *end) {
  return rectangle_of((int)entry->launch->nest->order[0], first, end);
}

// Each part of the second box follows the same part of the first, which reaches further.
static bool run_pair(const struct entry *first, struct rectangle a, const struct entry *second,
                     struct rectangle b) {
  const struct stencil_variant *variant = first->launch->pairs;
  const struct view *store = &first->launch->views[variant->taps->store];
  const int64_t *ahead = second->launch->ahead;
  int64_t lanes = variant->lanes, down = lag_of(variant) - ahead[0], across = lanes - ahead[1];
  struct rectangle both = {max64(a.top, b.top + down), min64(a.bottom, b.bottom + down),
                           max64(a.left + lanes, b.left + across),
                           min64(a.right, b.right + across)};
  both.bottom -= (both.bottom - both.top) % STENCIL_PAIR_ROWS;
  int64_t row = store->base + both.top * store->strides[first->launch->nest->order[0]];
  both.left += -(row / store->access->size + both.left) & (lanes - 1);
  both.right -= (both.right - both.left) % lanes;
  if (both.top >= both.bottom || both.right - both.left < fewest_points(first->launch, variant))
    return false;
  struct rectangle behind = {both.top - down, both.bottom - down, both.left - across,
                             both.right - across};
  rectangle_run_beside(first, a, both, false);
  rectangle_run_beside(second, b, behind, false);
  int64_t starts[4], ends[2];
  rectangle_put(first, both.top, both.left, starts);
  rectangle_put(second, behind.top, behind.left, starts + 2);
  rectangle_put(first, both.bottom, both.right, ends);
  cpu_run_call(first->launch, &(struct cpu_call){variant->kernel, first->words, starts, ends,
                                                 second->words, no_shifts, first->turn});
  rectangle_run_beside(first, a, both, true);
  rectangle_run_beside(second, b, behind, true);
  return true;
}

bool pairs_take(struct pairs *pairs, const struct entry *entry, const int64_t *first,
                const int64_t *end) {
  const struct entry *held = pairs->held;
  const struct launch *launch = entry && entry->kind == ENTRY_LAUNCH ? entry->launch : NULL;
  pairs->held = NULL;
  if (held) {
    struct rectangle box = box_of(held, pairs->first, pairs->end);
    if (launch && launch->follows == held->launch &&
        run_pair(held, box, entry, box_of(entry, first, end)))
      return true;
    rectangle_run(held, held->kernel, entry_state(held), box);
  }
  if (!launch || !launch->pairs)
    return false;
  *pairs = (struct pairs){entry, {first[0], first[1]}, {end[0], end[1]}};
  return true;
}
