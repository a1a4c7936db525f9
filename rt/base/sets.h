// Operations on whole sets of ranges.
#ifndef STENCIL_RT_BASE_SETS_H
#define STENCIL_RT_BASE_SETS_H

#include "rt/base/ranges.h"

// Whether the set has any bytes of the other, and whether it has them all.
bool ranges_meet_any(const struct ranges *ranges, const struct ranges *other);
bool ranges_hold_all(const struct ranges *ranges, const struct ranges *other);

// How many of these bytes the set has.
int64_t ranges_bytes(const struct ranges *ranges, int64_t low, int64_t high);

// Of a set that is not empty.
static inline struct range ranges_hull(const struct ranges *ranges) {
  return (struct range){ranges->items[0].low, ranges->items[ranges->count - 1].high};
}

// The functions below end the program if there is no memory, not even in the reserve.

// Builds a set from ranges in any order. It is of no other use until it is sorted.
void ranges_push(struct ranges *ranges, int64_t low, int64_t high);
void ranges_sort(struct ranges *ranges);

void ranges_add_all(struct ranges *ranges, const struct ranges *other);
void ranges_remove_all(struct ranges *ranges, const struct ranges *other);

// New sets, for the caller to free.
struct ranges ranges_common(const struct ranges *ranges, const struct ranges *other);
struct ranges ranges_without(const struct ranges *ranges, const struct ranges *other);

#endif
