// A set of addresses, as sorted ranges that neither meet nor touch.
#ifndef STENCIL_RT_BASE_RANGES_H
#define STENCIL_RT_BASE_RANGES_H

#include "rt/base/numbers.h"

#include <stdbool.h>
#include <stdint.h>

// The bytes from `low` up to `high`.
struct range {
  int64_t low, high;
};

static inline bool range_meets(struct range range, int64_t low, int64_t high) {
  return range.low < high && low < range.high;
}

// By all that a stride adds from counter `first` to `last`.
static inline void range_widen(struct range *range, int64_t stride, int64_t first, int64_t last) {
  range->low += min64(stride * first, stride * last);
  range->high += max64(stride * first, stride * last);
}

// Empty if zeroed.
struct ranges {
  struct range *items;
  int64_t count, capacity;
};

// A set for reading only, which lives as long as the block that it is written in.
#define RANGES_OF(low, high) (&(const struct ranges){&(struct range){low, high}, (low) < (high), 0})
#define ALL_ADDRESSES RANGES_OF(0, INT64_MAX)

// These fail only for want of memory, and then change nothing.
bool ranges_add(struct ranges *ranges, int64_t low, int64_t high);
bool ranges_remove(struct ranges *ranges, int64_t low, int64_t high);
// Puts `count` new ranges in the place of those from `first` up to `end`.
bool ranges_splice(struct ranges *ranges, int64_t first, int64_t end, const struct range *items,
                   int64_t count);

// The index of the first range that ends after `address`, or the count.
int64_t ranges_search(const struct ranges *ranges, int64_t address);

// Whether the set has any of these bytes, and whether it has them all.
bool ranges_meet(const struct ranges *ranges, int64_t low, int64_t high);
bool ranges_hold(const struct ranges *ranges, int64_t low, int64_t high);

// Moves `gap` on to the next bytes before `end` that the set lacks, if there are any.
bool ranges_next_gap(const struct ranges *ranges, int64_t end, struct range *gap);

// Leaves it empty.
void ranges_free(struct ranges *ranges);

#endif
