#include "rt/data/tally.h"

#include "rt/base/numbers.h"

#include <stdlib.h>
#include <string.h>

// The index of the first step at or after `address`, or the count.
static int64_t search(const struct tally *tally, int64_t address) {
  return BISECT(i, tally->count, tally->steps[i].address >= address);
}

// The ends of all the ranges in order: a byte is in the set if an odd number are at or before it.
static int64_t edge(const struct ranges *ranges, int64_t index) {
  return index % 2 ? ranges->items[index / 2].high : ranges->items[index / 2].low;
}

// Merges the edges with the steps among them, behind the last step, and then moves the result in.
bool tally_add(struct tally *tally, const struct ranges *ranges, int change) {
  int64_t edges = 2 * ranges->count;
  if (!edges)
    return true;
  int64_t first = search(tally, edge(ranges, 0));
  int64_t most = search(tally, edge(ranges, edges - 1)) - first + edges;
  int64_t room = tally->count + edges + most;
  if (room > tally->capacity) {
    struct tally_step *larger = realloc(tally->steps, (size_t)(2 * room) * sizeof *larger);
    if (!larger)
      return false;
    tally->steps = larger;
    tally->capacity = 2 * room;
  }

  struct tally_step *steps = tally->steps, *merged = steps + tally->count + edges;
  int64_t before = first ? steps[first - 1].count : 0, after = before, end = first, made = 0;
  for (int64_t passed = 0; passed < edges;) {
    int64_t address = edge(ranges, passed);
    if (end < tally->count && steps[end].address <= address) {
      address = steps[end].address;
      before = steps[end++].count;
    }
    passed += address == edge(ranges, passed);
    int64_t count = passed % 2 && before + change >= 0 ? before + change : before;
    if (count != after)
      merged[made++] = (struct tally_step){address, after = count};
  }
  memmove(steps + first + made, steps + end, (size_t)(tally->count - end) * sizeof *steps);
  memcpy(steps + first, merged, (size_t)made * sizeof *steps);
  tally->count += made - (end - first);
  return true;
}

void tally_counted(const struct tally *tally, struct ranges *ranges) {
  for (int64_t i = 0; i + 1 < tally->count; i++)
    if (tally->steps[i].count)
      ranges_add(ranges, tally->steps[i].address, tally->steps[i + 1].address);
}

void tally_free(struct tally *tally) {
  free(tally->steps);
  *tally = (struct tally){0};
}
