#include "rt/base/sets.h"

#include "rt/base/numbers.h"
#include "rt/base/settings.h"

#include <stdlib.h>

bool ranges_meet_any(const struct ranges *ranges, const struct ranges *other) {
  if (other->count > ranges->count)
    return ranges_meet_any(other, ranges);
  for (int64_t i = 0; i < other->count; i++)
    if (ranges_meet(ranges, other->items[i].low, other->items[i].high))
      return true;
  return false;
}

// The same as ranges_search, and fast if the answer is `at` or the next. It is not before `at`.
static int64_t search_from(const struct ranges *ranges, int64_t at, int64_t address) {
  for (int64_t end = at + 2; at < end; at++)
    if (at == ranges->count || ranges->items[at].high > address)
      return at;
  return ranges_search(ranges, address);
}

bool ranges_hold_all(const struct ranges *ranges, const struct ranges *other) {
  for (int64_t i = 0, at = 0; i < other->count;) {
    at = search_from(ranges, at, other->items[i].low);
    if (at == ranges->count || ranges->items[at].low > other->items[i].low)
      return false;
    i = search_from(other, i, ranges->items[at].high);
    if (i < other->count && other->items[i].low < ranges->items[at].high)
      return false;
  }
  return true;
}

int64_t ranges_bytes(const struct ranges *ranges, int64_t low, int64_t high) {
  int64_t bytes = 0;
  for (int64_t at = ranges_search(ranges, low); at < ranges->count && ranges->items[at].low < high;
       at++)
    bytes += min64(ranges->items[at].high, high) - max64(ranges->items[at].low, low);
  return bytes;
}

static void must_splice(struct ranges *ranges, int64_t first, int64_t end,
                        const struct range *items, int64_t count) {
  if (!ranges_splice(ranges, first, end, items, count))
    settings_fail("the host has no memory left to keep track of what a device holds");
}

// Ranges that are pushed in order of their starts need no sorting.
void ranges_push(struct ranges *ranges, int64_t low, int64_t high) {
  struct range *last = ranges->count ? &ranges->items[ranges->count - 1] : NULL;
  if (low >= high)
    return;
  if (last && last->low <= low && low <= last->high)
    last->high = max64(last->high, high);
  else if (last && ranges->count < ranges->capacity)
    ranges->items[ranges->count++] = (struct range){low, high};
  else
    must_splice(ranges, ranges->count, ranges->count, &(struct range){low, high}, 1);
}

static int compare_starts(const void *a, const void *b) {
  int64_t first = ((const struct range *)a)->low, second = ((const struct range *)b)->low;
  return (first > second) - (first < second);
}

void ranges_sort(struct ranges *ranges) {
  int64_t count = ranges->count, sorted = 1;
  while (sorted < count && ranges->items[sorted - 1].high < ranges->items[sorted].low)
    sorted++;
  if (sorted >= count)
    return;
  qsort(ranges->items, (size_t)count, sizeof *ranges->items, compare_starts);
  ranges->count = 0;
  for (int64_t i = 0; i < count; i++)
    ranges_push(ranges, ranges->items[i].low, ranges->items[i].high);
}

// The bytes of `ranges` that are inside `other`, or outside.
static struct ranges select_bytes(const struct ranges *ranges, const struct ranges *other,
                                  bool inside) {
  struct ranges result = {0};
  for (int64_t i = 0, first = 0; i < ranges->count; i++) {
    int64_t low = ranges->items[i].low, high = ranges->items[i].high;
    first = search_from(other, first, low);
    for (int64_t at = first; at < other->count && other->items[at].low < high; at++) {
      struct range cut = other->items[at];
      ranges_push(&result, inside ? max64(low, cut.low) : low,
                  inside ? min64(high, cut.high) : cut.low);
      low = cut.high;
    }
    if (!inside)
      ranges_push(&result, low, high);
  }
  return result;
}

struct ranges ranges_common(const struct ranges *ranges, const struct ranges *other) {
  return ranges->count < other->count ? select_bytes(ranges, other, true)
                                      : select_bytes(other, ranges, true);
}

struct ranges ranges_without(const struct ranges *ranges, const struct ranges *other) {
  return select_bytes(ranges, other, false);
}

// Rebuilds only the ranges that meet or touch the hull of `other`.
static void change(struct ranges *ranges, const struct ranges *other, bool adds) {
  if (other->count == 0)
    return;
  struct range hull = ranges_hull(other);
  int64_t first = ranges_search(ranges, hull.low - 1), end = first;
  while (end < ranges->count && ranges->items[end].low <= hull.high)
    end++;
  if (first == end) {
    must_splice(ranges, first, end, other->items, adds ? other->count : 0);
    return;
  }
  struct ranges old = {ranges->items + first, end - first, 0};
  struct ranges result = adds ? (struct ranges){0} : ranges_without(&old, other);
  for (int64_t i = 0, k = 0; adds && (i < old.count || k < other->count);) {
    bool is_old = k == other->count || (i < old.count && old.items[i].low < other->items[k].low);
    struct range next = is_old ? old.items[i++] : other->items[k++];
    ranges_push(&result, next.low, next.high);
  }
  must_splice(ranges, first, end, result.items, result.count);
  ranges_free(&result);
}

void ranges_add_all(struct ranges *ranges, const struct ranges *other) {
  change(ranges, other, true);
}

void ranges_remove_all(struct ranges *ranges, const struct ranges *other) {
  change(ranges, other, false);
}
