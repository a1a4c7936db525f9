#include "rt/access/pattern.h"

#include "rt/access/inspect.h"

#include <stdlib.h>
#include <string.h>

// Many short runs cost more to list and to copy than the bytes between them do.
enum { MANY_RUNS = 1 << 16, SHORT_STRIDE = 128, MAX_RUNS = 1 << 22 };

static void add_step(struct pattern *pattern, int64_t stride, int64_t count) {
  if (stride == 0 || count == 1)
    return;
  pattern->start += min64(stride * (count - 1), 0);
  int64_t at = pattern->step_count++;
  for (; at > 0 && pattern->steps[at - 1].stride > abs64(stride); at--)
    pattern->steps[at] = pattern->steps[at - 1];
  pattern->steps[at] = (struct pattern_step){abs64(stride), count};
}

static void drop_step(struct pattern *pattern, int64_t at) {
  memmove(&pattern->steps[at], &pattern->steps[at + 1],
          (size_t)(--pattern->step_count - at) * sizeof *pattern->steps);
}

static int64_t count_runs(const struct pattern *pattern) {
  int64_t runs = max64(pattern->row_count, 1);
  for (int64_t i = 0; i < pattern->step_count && runs <= MAX_RUNS; i++)
    runs *= min64(pattern->steps[i].count, MAX_RUNS + 1);
  return runs;
}

static void simplify(struct pattern *pattern) {
  struct pattern_step *steps = pattern->steps;
  for (int64_t i = 1; i < pattern->step_count; i++) {
    int64_t ratio = steps[i].stride / steps[i - 1].stride;
    if (steps[i].stride % steps[i - 1].stride == 0 && ratio <= steps[i - 1].count) {
      steps[i - 1].count += ratio * (steps[i].count - 1);
      drop_step(pattern, i--);
    }
  }
  while (pattern->step_count) {
    if (steps->stride > pattern->run) {
      if (count_runs(pattern) <= (steps->stride <= SHORT_STRIDE ? MANY_RUNS : MAX_RUNS))
        break;
      pattern->exact = false;
    }
    pattern->run += steps->stride * (steps->count - 1);
    drop_step(pattern, 0);
  }
}

// Takes all of the view but the loops in `mask`.
static void add_view(struct pattern *pattern, const struct view *view, uint32_t mask) {
  pattern->start = view->base;
  pattern->run = view->access->size;
  pattern->exact = view->exact && !view_has(view, STENCIL_SPECULATED);
  for (int depth = 0; depth < view->box.depth; depth++) {
    struct span span = view->box.spans[depth];
    if (mask_has(mask, depth))
      continue;
    pattern->start += view->strides[depth] * span.first;
    add_step(pattern, view->strides[depth] * span.step, (span.last - span.first) / span.step + 1);
  }
  for (int i = 0; i < view->spread_count; i++)
    add_step(pattern, view->spreads[i].stride, view->spreads[i].count);
  simplify(pattern);
}

// The view of an uneven row table has all that lies between the rows. This has only the rows.
PART(inspection)
static bool add_rows(struct pattern *pattern, struct launch launch, const struct view *view,
                     int row_term, enum precision precision) {
  const struct stencil_term *term = &view->access->terms[row_term];
  uint32_t mask = launch.nest->probes[term->probe].mask;
  int64_t count = box_size(&view->box, mask), counters[STENCIL_MAX_DEPTH] = {0};
  struct stencil_access rest = *view->access;
  rest.terms[row_term] = rest.terms[--rest.term_count];
  rest.guard_count = 0;
  struct view row;
  view_build(&row, &launch, &rest, &view->box, precision);
  if (row.wild || row.empty || count > MAX_RUNS ||
      !(pattern->rows = malloc((size_t)count * sizeof *pattern->rows)))
    return false;
  inspect_record(&launch, term->probe, &view->box, pattern->rows);
  box_first_point(&view->box, counters);
  bool shifts = false; // from row to row, which few do
  for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
    shifts |= mask_has(mask, depth) && row.strides[depth];
  uint64_t factor = (uint64_t)launch.words[term->factor], shift = 0;
  int64_t *kept = pattern->rows, *end = kept + count;
  if (!shifts && factor == 1) // then the values are the offsets, up to the first that is absent
    while (kept < end && *kept != STENCIL_ABSENT)
      kept++;
  for (const int64_t *value = kept; value < end; value++) {
    if (shifts) {
      shift = 0;
      for (int depth = 0; depth < STENCIL_MAX_DEPTH; depth++)
        if (mask_has(mask, depth))
          shift += (uint64_t)row.strides[depth] * (uint64_t)counters[depth];
      box_next_point(&view->box, mask, counters);
    }
    if (*value != STENCIL_ABSENT)
      *kept++ = (int64_t)((uint64_t)*value * factor + shift);
  }
  pattern->row_count = kept - pattern->rows;
  add_view(pattern, &row, mask);
  return true;
}

struct pattern pattern_of_view(const struct launch *launch, const struct view *view,
                               enum precision precision) {
  struct pattern pattern = pattern_of_range(view->low, view->high);
  pattern.exact = false;
  if (view->wild)
    return pattern;
  for (int i = 0; view->spread_count && i < view->access->term_count; i++) {
    const struct stencil_term *term = &view->access->terms[i];
    if (term->is_row && !term->ranged && !launch->summaries[term->probe].affine &&
        add_rows(&pattern, *launch, view, i, precision))
      return pattern;
  }
  add_view(&pattern, view, 0);
  return pattern;
}

bool pattern_equals(const struct pattern *a, const struct pattern *b) {
  size_t size = offsetof(struct pattern, steps) + (size_t)a->step_count * sizeof *a->steps;
  return a->low == b->low && memcmp(a, b, size) == 0 && !a->rows == !b->rows &&
         (!a->rows || memcmp(a->rows, b->rows, (size_t)a->row_count * sizeof *a->rows) == 0);
}

// Pushes what the first `steps` steps reach from `start`, which is `extent` bytes from end to end.
static void push_runs(const struct pattern *pattern, int64_t steps, int64_t start, int64_t extent,
                      struct range wanted, struct ranges *runs) {
  if (steps == 0) {
    ranges_push(runs, max64(start, wanted.low), min64(start + extent, wanted.high));
    return;
  }
  struct pattern_step step = pattern->steps[steps - 1];
  extent -= step.stride * (step.count - 1);
  int64_t i = start + extent < wanted.low ? (wanted.low - start - extent) / step.stride : 0;
  for (; i < step.count && start + i * step.stride < wanted.high; i++)
    push_runs(pattern, steps - 1, start + i * step.stride, extent, wanted, runs);
}

void pattern_list(const struct pattern *pattern, const struct ranges *wanted,
                  struct ranges *bytes) {
  int64_t extent = pattern->run;
  for (int64_t i = 0; i < pattern->step_count; i++)
    extent += pattern->steps[i].stride * (pattern->steps[i].count - 1);
  struct ranges runs = {0};
  for (int64_t i = 0; i < wanted->count; i++) {
    struct range part = {max64(wanted->items[i].low, pattern->low),
                         min64(wanted->items[i].high, pattern->high)};
    for (int64_t row = 0; part.low < part.high && row < (pattern->rows ? pattern->row_count : 1);
         row++)
      push_runs(pattern, pattern->step_count,
                pattern->start + (pattern->rows ? pattern->rows[row] : 0), extent, part, &runs);
  }
  ranges_sort(&runs);
  ranges_add_all(bytes, &runs);
  ranges_free(&runs);
}
