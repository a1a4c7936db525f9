#include "rt/queue/pairs.h"

#include "rt/base/settings.h"
#include "rt/queue/rectangle.h"
#include "rt/site/variants.h"

// Of a row; or its ends cost more than its middle gains.
static int64_t fewest_points(const struct stencil_variant *variant) {
  enum { FEWEST_VECTORS = 40 };
  return (settings.forces_steps ? 1 : FEWEST_VECTORS) * variant->lanes;
}

static bool hulls_meet(const struct view *a, const struct view *b) {
  return a->low < b->high && b->low < a->high;
}

static int64_t lag_of(const struct stencil_variant *variant) {
  int64_t lag = 0;
  for (int64_t i = 0; i < variant->tap_count; i++)
    lag = max64(lag, variant->taps[i].offsets[1]);
  return lag;
}

// Whether all that one view has of the other is within so many rows and STENCIL_PAIR_REACH columns.
// Two points of one view must then be further apart than that, also around the end of a row.
static bool is_near(const struct launch *launch, const struct view *a, const struct view *b,
                    int64_t lag) {
  const int64_t *order = launch->nest->order;
  int64_t pitch = a->strides[order[0]], size = a->access->size;
  if (a->spread_count || b->spread_count || b->access->size != size ||
      a->strides[order[1]] != size || b->strides[order[1]] != size || b->strides[order[0]] != pitch)
    return false;
  for (int64_t rows = -lag; rows <= lag; rows++) {
    int64_t rest = abs64(a->base - b->base - rows * pitch);
    if (rest <= STENCIL_PAIR_REACH * size && rest % size == 0)
      return abs64(pitch) >= launch->counts[order[1]] * size + rest;
  }
  return false;
}

static bool may_pair(const struct entry *earlier, const struct entry *later,
                     const struct stencil_variant *variant) {
  const struct launch *launch = earlier->launch;
  const int64_t *order = launch->nest->order;
  if (launch->counts[order[1]] != later->launch->counts[order[1]] ||
      launch->counts[order[1]] < fewest_points(variant))
    return false;
  for (int64_t i = 0; i < variant->tap_count; i++) {
    const struct stencil_tap *tap = &variant->taps[i];
    const struct view *load = &later->launch->views[tap->access],
                      *store = &launch->views[tap->store];
    if (load->empty || store->empty || !is_near(launch, load, store, lag_of(variant)) ||
        load->base != store->base + tap->offsets[0] * store->strides[order[1]] +
                          tap->offsets[1] * store->strides[order[0]])
      return false;
    EACH_VIEW (other, &earlier->link)
      if (other != store && view_has(other, STENCIL_WRITE) && hulls_meet(other, load))
        return false;
  }
  EACH_VIEW (a, &earlier->link)
    EACH_VIEW (b, &later->link)
      if ((view_has(a, STENCIL_WRITE) || view_has(b, STENCIL_WRITE)) && hulls_meet(a, b) &&
          !is_near(launch, a, b, lag_of(variant)))
        return false;
  return true;
}

// Twins share their launches, and so the verdict.
void pairs_match(const struct entry *earlier, const struct entry *later) {
  const struct stencil_variant *variant = variants_find(later->launch->nest, STENCIL_PAIRS);
  if (!variant || later->launch->follows == earlier->launch || earlier->capture || later->capture ||
      !may_pair(earlier, later, variant))
    return;
  later->launch->follows = earlier->launch;
  earlier->launch->pairs = variant;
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
  int64_t lanes = variant->lanes, lag = lag_of(variant);
  struct rectangle both = {max64(a.top, b.top + lag), min64(a.bottom, b.bottom + lag),
                           max64(a.left, b.left) + lanes, min64(a.right, b.right + lanes)};
  both.bottom -= (both.bottom - both.top) % STENCIL_PAIR_ROWS;
  int64_t row = store->base + both.top * store->strides[first->launch->nest->order[0]];
  both.left += -(row / store->access->size + both.left) & (lanes - 1);
  both.right -= (both.right - both.left) % lanes;
  if (both.top >= both.bottom || both.right - both.left < fewest_points(variant))
    return false;
  struct rectangle behind = {both.top - lag, both.bottom - lag, both.left - lanes,
                             both.right - lanes};
  rectangle_run_beside(first, a, both, false);
  rectangle_run_beside(second, b, behind, false);
  rectangle_run(first, variant->kernel, second->words, both);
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
