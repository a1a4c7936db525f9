#include "rt/verify/leeway.h"

#include "rt/legality/covers.h"

#include <string.h>

// Far more than OpenCL's bounds for one function of floats, to leave room for what follows it.
#define APPROXIMATION 1e-4L

static long double larger(long double a, long double b) {
  return __builtin_fabsl(b) > a && __builtin_isfinite(b) ? __builtin_fabsl(b) : a;
}

static bool is_reordered(const struct launch *launch, struct element element) {
  if (!(launch->nest->leeway & STENCIL_REORDERS) || !element_epsilon(element))
    return false;
  return !element.view || view_has(element.view, STENCIL_CELL) ||
         covers_find_private(launch->nest, element.view->access->array);
}

static long double count_terms(const struct launch *launch) {
  int64_t most = 1;
  for (int loop = 0; loop < launch->nest->loop_count; loop++) {
    struct box box = view_whole_box(launch, loop);
    most = max64(most, box_is_empty(&box) ? 0 : box_size(&box, ~0u));
  }
  return (long double)most;
}

// A sum that cancels is only as exact as its terms are large. They are unknown, so the floating
// values that the nest reads stand in for them, or else ones.
static long double weigh_terms(const struct launch *launch) {
  long double sum = 0;
  for (const struct view *view = launch->views; view < launch->views + launch->nest->access_count;
       view++) {
    struct element element = {view, 0, view->access->size, view->access->type};
    if (!view_is_kernels(view) || !view->exact || !element_epsilon(element) ||
        view_has(view, STENCIL_SPECULATED))
      continue;
    int64_t counters[STENCIL_MAX_DEPTH];
    box_first_point(&view->box, counters);
    do {
      int64_t address = view->base;
      for (int depth = 0; depth < view->box.depth; depth++)
        address += view->strides[depth] * counters[depth];
      sum += larger(0, element_value(element, pointer_to(address)));
    } while (box_next_point(&view->box, ~0u, counters));
  }
  return sum ? sum : count_terms(launch);
}

// Integers wrap, since they may be unsigned.
static long double gap_between(struct element element, long double x, long double y) {
  long double gap = __builtin_fabsl(x - y);
  long double range = element.size < 8 ? (long double)((int64_t)1 << 8 * element.size) : 0x1p64L;
  return !element_epsilon(element) && range - gap < gap ? range - gap : gap;
}

PART(leeway)
static bool is_close(struct leeway *leeway, struct element element, const void *a, const void *b) {
  const struct launch *launch = leeway->launch;
  long double x = element_value(element, a), y = element_value(element, b);
  long double epsilon = element_epsilon(element), gap = gap_between(element, x, y);
  long double scale = larger(larger(leeway->largest, x), y), allowed = 0;
  if (launch->nest->leeway & STENCIL_APPROXIMATES)
    allowed = epsilon ? larger(1, scale) * larger(APPROXIMATION, 4 * epsilon)
                      : larger(1, scale * APPROXIMATION);
  if (is_reordered(launch, element)) {
    if (!__builtin_isfinite(gap)) // another order may overflow elsewhere
      return true;
    if (!leeway->terms)
      leeway->terms = weigh_terms(launch);
    allowed += count_terms(launch) * epsilon * larger(scale, leeway->terms);
  }
  return allowed && gap <= allowed;
}

bool leeway_allows(struct leeway *leeway, struct element element, const void *a, const void *b) {
  if (memcmp(a, b, (size_t)element.size) == 0 ||
      (element.view && element.view->access->type == STENCIL_UNSPECIFIED))
    return true;
  long double x = element_value(element, a), y = element_value(element, b);
  if (__builtin_isnan(x) && __builtin_isnan(y))
    return true;
  if (element_epsilon(element) && x == 0 && y == 0)
    return leeway->launch->nest->leeway;
  return leeway->launch->nest->leeway & STENCIL_ROUNDS_OTHERWISE && is_close(leeway, element, a, b);
}

PART(leeway) static void find_largest(struct leeway *leeway, struct differences all) {
  while (snapshot_next_difference(&all))
    if (element_epsilon(all.element))
      leeway->largest =
          larger(leeway->largest, element_value(all.element, all.second + all.offset));
}

bool leeway_find_excess(struct differences *differences) {
  struct leeway leeway = {.launch = differences->launch};
  if (leeway.launch->nest->leeway & STENCIL_APPROXIMATES)
    find_largest(&leeway, *differences);
  while (snapshot_next_difference(differences))
    if (!leeway_allows(&leeway, differences->element, differences->first + differences->offset,
                       differences->second + differences->offset))
      return true;
  return false;
}
