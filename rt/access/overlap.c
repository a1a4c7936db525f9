// Comparing hulls is not enough: interleaved fields, columns and the two colours of a board share
// one hull and no byte. So the difference of two addresses is written as a sum of bounded unknowns
// times constants, and a search decides whether it can come within an element of zero. Strides of
// real arrays nest, so taking the largest first leaves a choice or two for each unknown.
#include "rt/access/overlap.h"

enum { MAX_UNKNOWNS = 2 * (STENCIL_MAX_DEPTH + STENCIL_MAX_TERMS), SEARCH_STEPS = 20000 };

// low <= the sum of factor * x <= high, where each x is from 0 to its `most`
struct equation {
  int64_t low, high;
  bool impossible, too_hard;
  int count, steps;
  struct unknown {
    int64_t factor, most;
    int64_t reach, divisor; // the largest sum and the gcd of this unknown and those before it
  } unknowns[MAX_UNKNOWNS]; // by rising factor
};

static void add_unknown(struct equation *equation, int64_t factor, int64_t first, int64_t last) {
  const int64_t largest = (int64_t)1 << 58;
  int64_t at_first, at_last;
  if (first > last) {
    equation->impossible = true;
    return;
  }
  if (__builtin_mul_overflow(factor, first, &at_first) ||
      __builtin_mul_overflow(factor, last, &at_last) || min64(at_first, at_last) < -largest ||
      max64(at_first, at_last) > largest) {
    equation->too_hard = true;
    return;
  }
  int64_t least = min64(at_first, at_last);
  equation->too_hard |= __builtin_sub_overflow(equation->low, least, &equation->low);
  equation->too_hard |= __builtin_sub_overflow(equation->high, least, &equation->high);
  if (at_first == at_last)
    return;
  int place = equation->count++;
  for (; place > 0 && equation->unknowns[place - 1].factor > abs64(factor); place--)
    equation->unknowns[place] = equation->unknowns[place - 1];
  equation->unknowns[place] = (struct unknown){.factor = abs64(factor), .most = last - first};
}

// Adds sign * stride * counter, for any counter of the view's span.
static void add_counter(struct equation *equation, const struct view *view, int depth, int sign) {
  const struct span *span = &view->box.spans[depth];
  int64_t stride = sign * view->strides[depth];
  if (span->step == 1) {
    add_unknown(equation, stride, span->first, span->last);
    return;
  }
  add_unknown(equation, stride, span->first, span->first);
  add_unknown(equation, stride * span->step, 0, (span->last - span->first) / span->step);
}

// The equation for address(a) - address(b), with the counters from `depth` on unrelated.
static void start(struct equation *equation, const struct view *a, const struct view *b,
                  int depth) {
  equation->low = b->base - a->base - (a->access->size - 1);
  equation->high = b->base - a->base + (b->access->size - 1);
  equation->impossible = equation->too_hard = false;
  equation->count = equation->steps = 0;
  const struct view *views[] = {a, b};
  for (int side = 0, sign = 1; side < 2; side++, sign = -1) {
    const struct view *view = views[side];
    for (int inner = depth; inner < view->box.depth; inner++)
      add_counter(equation, view, inner, sign);
    for (int i = 0; i < view->spread_count; i++)
      add_unknown(equation, sign * view->spreads[i].stride, 0, view->spreads[i].count - 1);
  }
}

static bool search(struct equation *equation, int count, int64_t low, int64_t high) {
  if (count == 0)
    return low <= 0 && high >= 0;
  const struct unknown *unknown = &equation->unknowns[count - 1];
  low = max64(low, 0);
  high = min64(high, unknown->reach);
  if (low > high || high / unknown->divisor * unknown->divisor < low)
    return false;
  int64_t rest = count > 1 ? unknown[-1].reach : 0;
  int64_t last = min64(unknown->most, high / unknown->factor);
  for (int64_t x = divide_up(max64(low - rest, 0), unknown->factor); x <= last; x++)
    if (++equation->steps > SEARCH_STEPS ||
        search(equation, count - 1, low - x * unknown->factor, high - x * unknown->factor))
      return true;
  return false;
}

static bool solve(struct equation *equation) {
  if (equation->impossible || equation->too_hard)
    return !equation->impossible;
  // An unknown that leaves no gap between the steps of the next makes one with it.
  int count = 0;
  int64_t reach = 0, divisor = 0;
  for (int i = 0; i < equation->count; i++) {
    struct unknown next = equation->unknowns[i];
    struct unknown *last = count ? &equation->unknowns[count - 1] : NULL;
    if (__builtin_add_overflow(reach, next.factor * next.most, &reach))
      return true;
    if (last && next.factor % last->factor == 0 && next.factor / last->factor <= last->most + 1) {
      last->most += next.factor / last->factor * next.most;
    } else {
      last = &equation->unknowns[count++];
      *last = next;
      divisor = gcd64(next.factor, divisor);
    }
    last->reach = reach;
    last->divisor = divisor;
  }
  return search(equation, count, equation->low, equation->high);
}

bool overlap_anywhere(const struct view *a, const struct view *b) {
  if (a->high <= b->low || b->high <= a->low)
    return false;
  if (a->wild || b->wild)
    return true;
  struct equation equation;
  start(&equation, a, b, 0);
  return solve(&equation);
}

// Whether they can meet with a's counter at `depth` beyond b's, and the outer ones equal.
static bool meets_later(const struct view *a, const struct view *b, int depth) {
  struct equation equation;
  start(&equation, a, b, depth + 1);
  for (int outer = 0; outer < depth; outer++)
    add_unknown(&equation, a->strides[outer] - b->strides[outer],
                max64(a->box.spans[outer].first, b->box.spans[outer].first),
                min64(a->box.spans[outer].last, b->box.spans[outer].last));
  struct span p = a->box.spans[depth], q = b->box.spans[depth];
  p.first = max64(p.first, q.first + 1);
  q.last = min64(q.last, p.last - 1);
  if (p.first > p.last || q.first > q.last)
    return false;
  // Each of the two equations forgets something: the order of p and q, or the end of p.
  struct equation unordered = equation;
  add_unknown(&unordered, a->strides[depth], p.first, p.last);
  add_unknown(&unordered, -b->strides[depth], q.first, q.last);
  if (p.first > q.last)
    return solve(&unordered);
  add_unknown(&equation, a->strides[depth], 1, p.last - q.first); // p - q
  add_unknown(&equation, a->strides[depth] - b->strides[depth], q.first, q.last);
  return solve(&equation) && solve(&unordered);
}

// Two points of one access differ in a counter just if they differ in a one-to-one function of it.
static struct view with_spreads_as_counters(const struct view *view) {
  struct view result = *view;
  result.spread_count = 0;
  for (int i = 0; i < view->spread_count; i++) {
    struct spread spread = view->spreads[i];
    if (spread.stands_for == STENCIL_NONE || result.strides[spread.stands_for] != 0) {
      result.spreads[result.spread_count++] = spread;
      continue;
    }
    result.strides[spread.stands_for] = spread.stride;
    result.box.spans[spread.stands_for] = (struct span){0, spread.count - 1, 1};
  }
  return result;
}

bool overlap_across(const struct view *a, const struct view *b, int depth) {
  if (a->wild || b->wild)
    return true;
  if (a != b)
    return meets_later(a, b, depth) || meets_later(b, a, depth);
  if (a->spread_count == 0)
    return meets_later(a, a, depth);
  struct view view = with_spreads_as_counters(a);
  return meets_later(&view, &view, depth);
}

// With a's point = b's point + (rows, columns), and lead = columns + skew * rows.
static bool meets_behind(const struct view *a, const struct view *b, int64_t skew) {
  const struct span *p = a->box.spans, *q = b->box.spans;
  int64_t fewest_rows = max64(1, p[0].first - q[0].last);
  struct equation equation;
  start(&equation, a, b, 2);
  add_unknown(&equation, a->strides[0] - skew * a->strides[1], fewest_rows, p[0].last - q[0].first);
  add_unknown(&equation, a->strides[1], p[1].first - q[1].last + skew * fewest_rows, -1);
  for (int depth = 0; depth < 2; depth++)
    add_unknown(&equation, a->strides[depth] - b->strides[depth], q[depth].first, q[depth].last);
  return solve(&equation);
}

bool overlap_against_wavefront(const struct view *a, const struct view *b, int64_t skew) {
  return a->wild || b->wild || meets_behind(a, b, skew) || meets_behind(b, a, skew);
}
