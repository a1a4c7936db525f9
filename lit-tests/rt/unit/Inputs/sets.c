#include "rt/base/sets.h"
#include "harness.h"

// Sets of these addresses are also bit masks.
enum { FIRST = -20, ADDRESSES = 62 };

static uint64_t mask_of_range(int64_t low, int64_t high) {
  return low < high ? ((1ull << (high - low)) - 1) << (low - FIRST) : 0;
}

static uint64_t mask_of(const struct ranges *ranges) {
  uint64_t mask = 0;
  for (int64_t i = 0; i < ranges->count; i++) {
    CHECK(ranges->items[i].low < ranges->items[i].high);
    CHECK(i == 0 || ranges->items[i - 1].high < ranges->items[i].low);
    mask |= mask_of_range(ranges->items[i].low, ranges->items[i].high);
  }
  return mask;
}

static struct range random_range(int64_t widest) {
  int64_t width = between(0, widest), low = FIRST + between(0, ADDRESSES - width);
  return (struct range){low, low + width};
}

static struct ranges random_set(void) {
  struct ranges ranges = {0};
  uint64_t mask = 0;
  for (int64_t left = between(0, 12), widest = between(1, 25); left > 0; left--) {
    struct range range = random_range(widest);
    ranges_push(&ranges, range.low, range.high);
    mask |= mask_of_range(range.low, range.high);
  }
  ranges_sort(&ranges);
  CHECK(mask_of(&ranges) == mask);
  return ranges;
}

TEST(sets_combine_as_bit_masks_do) {
  while (next_trial(20000)) {
    struct ranges first = random_set(), second = random_set();
    uint64_t a = mask_of(&first), b = mask_of(&second);
    struct ranges common = ranges_common(&first, &second), rest = ranges_without(&first, &second);
    CHECK(mask_of(&common) == (a & b) && mask_of(&rest) == (a & ~b));
    CHECK(ranges_meet_any(&first, &second) == ((a & b) != 0));
    CHECK(ranges_hold_all(&first, &second) == ((a & b) == b) && ranges_hold_all(&first, &common));
    struct range range = random_range(ADDRESSES);
    CHECK(ranges_bytes(&first, range.low, range.high) ==
          __builtin_popcountll(a & mask_of_range(range.low, range.high)));
    bool adds = one_in(2);
    (adds ? ranges_add_all : ranges_remove_all)(&first, &second);
    CHECK(mask_of(&first) == (adds ? a | b : a & ~b));
    ranges_free(&first);
    ranges_free(&second);
    ranges_free(&common);
    ranges_free(&rest);
  }
}
