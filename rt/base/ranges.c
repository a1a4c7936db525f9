#include "rt/base/ranges.h"

#include "rt/base/numbers.h"
#include "rt/base/reserve.h"

#include <string.h>

int64_t ranges_search(const struct ranges *ranges, int64_t address) {
  return BISECT(i, ranges->count, ranges->items[i].high > address);
}

bool ranges_splice(struct ranges *ranges, int64_t first, int64_t end, const struct range *items,
                   int64_t count) {
  int64_t total = ranges->count - (end - first) + count;
  if (total > ranges->capacity) {
    struct range *larger = reserve_realloc(ranges->items, (size_t)ranges->count * sizeof *larger,
                                           (size_t)(2 * total + 6) * sizeof *larger);
    if (!larger)
      return false;
    ranges->items = larger;
    ranges->capacity = 2 * total + 6;
  }
  if (total != ranges->count)
    memmove(ranges->items + first + count, ranges->items + end,
            (size_t)(ranges->count - end) * sizeof *items);
  if (count)
    memcpy(ranges->items + first, items, (size_t)count * sizeof *items);
  ranges->count = total;
  return true;
}

bool ranges_add(struct ranges *ranges, int64_t low, int64_t high) {
  if (low >= high)
    return true;
  int64_t first = ranges_search(ranges, low - 1), end = first;
  for (; end < ranges->count && ranges->items[end].low <= high; end++) {
    low = ranges->items[end].low < low ? ranges->items[end].low : low;
    high = ranges->items[end].high > high ? ranges->items[end].high : high;
  }
  return ranges_splice(ranges, first, end, &(struct range){low, high}, 1);
}

bool ranges_remove(struct ranges *ranges, int64_t low, int64_t high) {
  int64_t first = ranges_search(ranges, low), end = first, count = 0;
  while (low < high && end < ranges->count && ranges->items[end].low < high)
    end++;
  if (first == end)
    return true;
  struct range rest[2];
  if (ranges->items[first].low < low)
    rest[count++] = (struct range){ranges->items[first].low, low};
  if (ranges->items[end - 1].high > high)
    rest[count++] = (struct range){high, ranges->items[end - 1].high};
  return ranges_splice(ranges, first, end, rest, count);
}

bool ranges_meet(const struct ranges *ranges, int64_t low, int64_t high) {
  int64_t at = ranges_search(ranges, low);
  return low < high && at < ranges->count && ranges->items[at].low < high;
}

bool ranges_hold(const struct ranges *ranges, int64_t low, int64_t high) {
  int64_t at = ranges_search(ranges, low);
  return low >= high ||
         (at < ranges->count && ranges->items[at].low <= low && high <= ranges->items[at].high);
}

bool ranges_next_gap(const struct ranges *ranges, int64_t end, struct range *gap) {
  int64_t index = ranges_search(ranges, gap->high);
  bool is_inside = index < ranges->count && ranges->items[index].low <= gap->high;
  gap->low = is_inside ? ranges->items[index++].high : gap->high;
  gap->high = index < ranges->count ? min64(ranges->items[index].low, end) : end;
  return gap->low < gap->high;
}

void ranges_free(struct ranges *ranges) {
  reserve_free(ranges->items);
  *ranges = (struct ranges){0};
}
