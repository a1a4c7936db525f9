#include "rt/queue/magnitudes.h"

#include "rt/base/settings.h"
#include "rt/base/share.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum { PIECE_BYTES = 64 << 10 };

// The highest quarter of a double, or half of a float, has its exponent.
typedef int16_t quarters __attribute__((vector_size(16)));

static double larger(double a, double b) {
  return a > b ? a : b;
}

static double finite_or_infinite(double magnitude, bool is_double) {
  return magnitude <= (is_double ? DBL_MAX : FLT_MAX) ? magnitude : INFINITY;
}

static double magnitude_in(int64_t word, bool is_double) {
  union real value = {word};
  return finite_or_infinite(fabs(is_double ? value.wide : value.narrow), is_double);
}

// Extents that meet need not be joined, but that keeps them few.
static void raise_extent(struct magnitudes *magnitudes, struct extent added) {
  struct extent *extent = magnitudes->extents, *end = extent + magnitudes->count;
  while (extent < end && !range_meets(extent->range, added.range.low, added.range.high))
    extent++;
  if ((magnitudes->is_broken |= extent == magnitudes->extents + MOST_EXTENTS))
    return;
  if (extent == end)
    magnitudes->extents[magnitudes->count++] = added;
  extent->range = (struct range){min64(extent->range.low, added.range.low),
                                 max64(extent->range.high, added.range.high)};
  for (int i = 0; i < 2; i++)
    extent->largest[i] = larger(extent->largest[i], added.largest[i]);
}

static void note_write(struct magnitudes *magnitudes, struct range range, bool is_double,
                       double largest) {
  struct extent extent = {range, {INFINITY, INFINITY}};
  extent.largest[is_double] = largest;
  raise_extent(magnitudes, extent);
}

struct scan {
  struct range range;
  _Atomic int16_t highest[2];
};

// The range may have gaps that are not the program's.
static void scan_piece(void *context, int thread, int64_t piece) {
  (void)thread;
  struct scan *scan = context;
  quarters copy[PIECE_BYTES / sizeof(quarters)] = {0}, most = {0};
  int64_t low = scan->range.low + piece * PIECE_BYTES;
  pages_copy((char *)copy, low, min64(PIECE_BYTES, scan->range.high - low));
  for (size_t i = 0; i < sizeof copy / sizeof *copy; i += 2)
    most = __builtin_elementwise_max(
        most, __builtin_elementwise_max(copy[i] & INT16_MAX, copy[i + 1] & INT16_MAX));
  for (int i = 1; i < 8; i += 2)
    for (int is_double = 0; is_double <= (i % 4 == 3); is_double++)
      __atomic_fetch_max((int16_t *)&scan->highest[is_double], most[i], __ATOMIC_RELAXED);
}

static void scan_range(struct magnitudes *magnitudes, struct range range) {
  struct scan scan = {.range = {range.low & -8, (range.high + 7) & -8}};
  int64_t pieces = divide_up(scan.range.high - scan.range.low, PIECE_BYTES);
  share_out((int)min64(settings.threads, 1 + pieces / 16), pieces, false, scan_piece, &scan);
  struct extent extent = {range, {0}};
  for (int i = 0; i < 2; i++)
    extent.largest[i] = magnitude_in(
        (((int64_t)scan.highest[i] << 16) | 0xffff) << 32 * i | (i ? UINT32_MAX : 0), i);
  raise_extent(magnitudes, extent);
  magnitudes->is_broken |= !ranges_add(&magnitudes->scanned, range.low, range.high);
}

// A hull that is mostly gaps would take too long.
static double largest_in(struct magnitudes *magnitudes, const struct view *view, bool is_double) {
  if (!view_is_kernels(view))
    return 0;
  if (view->high - view->low > max64(view_cached_bytes(view), 16 * settings.level3_bytes))
    return INFINITY;
  for (struct range gap = {0, view->low};
       !magnitudes->is_broken && ranges_next_gap(&magnitudes->scanned, view->high, &gap);)
    scan_range(magnitudes, gap);
  double largest = 0;
  for (int i = 0; i < magnitudes->count; i++)
    if (range_meets(magnitudes->extents[i].range, view->low, view->high))
      largest = larger(largest, magnitudes->extents[i].largest[is_double]);
  return largest;
}

static double apply(const struct stencil_rule *rule, double first, double second) {
  static const double for_rounding = 1 + 0x1p-20, for_underflow = 0x1p-100;
  double exact = rule->kind == STENCIL_RULE_SUM        ? first + second
                 : rule->kind == STENCIL_RULE_PRODUCT  ? first * second
                 : rule->kind == STENCIL_RULE_QUOTIENT ? first / second + 0 * second
                                                       : larger(first, second);
  return exact * for_rounding + for_underflow;
}

static bool follow_rules(struct magnitudes *magnitudes, const struct entry *entry) {
  const struct launch *launch = entry->launch;
  double values[STENCIL_MAX_RULES];
  bool is_finite = true;
  for (int i = 0; i < launch->nest->rule_count; i++) {
    const struct stencil_rule *rule = &launch->nest->rules[i];
    double value = rule->constant;
    if (rule->kind == STENCIL_RULE_WORD)
      value = magnitude_in(entry->words[rule->first], rule->is_double);
    else if (rule->kind == STENCIL_RULE_LOAD)
      value = largest_in(magnitudes, &launch->views[rule->first], rule->is_double);
    else if (rule->kind == STENCIL_RULE_TERM)
      is_finite &= values[rule->first] < INFINITY;
    else if (rule->kind != STENCIL_RULE_CONSTANT && rule->kind != STENCIL_RULE_STORE)
      value = apply(rule, values[rule->first], values[rule->second]);
    values[i] = finite_or_infinite(value, rule->is_double);
    const struct view *view = rule->kind == STENCIL_RULE_STORE ? &launch->views[rule->first] : NULL;
    if (view && view_is_kernels(view))
      note_write(magnitudes, (struct range){view->low, view->high}, rule->is_double,
                 values[rule->second]);
  }
  return is_finite;
}

// Its first view is the one that it writes. Only a store that has made its loads can be run early.
static void follow_host(struct magnitudes *magnitudes, const struct entry *entry) {
  const struct view *to = entry->link.views, *from = to + 1;
  struct extent extent = {{to->low, to->high}, {INFINITY, INFINITY}};
  int64_t words[STENCIL_MAX_STORE_WORDS], stored = -1, first = 0, end = to->high - to->low;
  if (entry->kind != ENTRY_MOVE && entry->link.view_count == 1) {
    struct entry moved = entry_moved(entry, words);
    words[0] = (int64_t)(uintptr_t)&stored;
    entry_run_box(&moved, &first, &(int64_t){min64(end, sizeof stored)}, no_shifts);
  }
  for (int i = 0; i < 2; i++) {
    int64_t alignment = 4 << i;
    if (entry->kind == ENTRY_MOVE && (to->low | from->low | end) % alignment == 0)
      extent.largest[i] = largest_in(magnitudes, from, i);
    else if (entry->kind != ENTRY_MOVE && (to->low | end) % alignment == 0 &&
             (end == alignment || entry->kind == ENTRY_FILL))
      extent.largest[i] = magnitude_in(stored, i);
  }
  raise_extent(magnitudes, extent);
}

bool magnitudes_follow(struct magnitudes *magnitudes, const struct entry *entry) {
  if (entry->kind != ENTRY_LAUNCH) {
    follow_host(magnitudes, entry);
    return false;
  }
  const struct stencil_nest *nest = entry->launch->nest;
  bool is_finite = nest->rule_count && follow_rules(magnitudes, entry);
  EACH_VIEW (view, &entry->link)
    if (!nest->rule_count && view_has(view, STENCIL_WRITE))
      note_write(magnitudes, (struct range){view->low, view->high}, false, INFINITY);
  for (int i = 0; i < nest->delivery_count; i++)
    note_write(magnitudes, entry_place(entry, i), false, INFINITY);
  return is_finite && !magnitudes->is_broken;
}
