// A set of addresses, as sorted ranges that neither meet nor touch.
#ifndef STENCIL_RT_RANGES_H
#define STENCIL_RT_RANGES_H

#include <stdbool.h>
#include <stdint.h>

// The bytes from `low` up to `high`.
struct range {
  int64_t low, high;
};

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

// The index of the first range that ends after `address`, or the count.
int64_t ranges_search(const struct ranges *ranges, int64_t address);

// Whether the set has any of these bytes, and whether it has them all.
bool ranges_meet(const struct ranges *ranges, int64_t low, int64_t high);
bool ranges_hold(const struct ranges *ranges, int64_t low, int64_t high);

// The same for another set.
bool ranges_meet_any(const struct ranges *ranges, const struct ranges *other);
bool ranges_hold_all(const struct ranges *ranges, const struct ranges *other);

// How many of these bytes the set has.
int64_t ranges_bytes(const struct ranges *ranges, int64_t low, int64_t high);

// Of a set that is not empty.
static inline struct range ranges_hull(const struct ranges *ranges) {
  return (struct range){ranges->items[0].low, ranges->items[ranges->count - 1].high};
}

// The functions below end the program if there is no memory.

// Builds a set from ranges in any order. It is of no other use until it is sorted.
void ranges_push(struct ranges *ranges, int64_t low, int64_t high);
void ranges_sort(struct ranges *ranges);

void ranges_add_all(struct ranges *ranges, const struct ranges *other);
void ranges_remove_all(struct ranges *ranges, const struct ranges *other);

// New sets, for the caller to free.
struct ranges ranges_common(const struct ranges *ranges, const struct ranges *other);
struct ranges ranges_without(const struct ranges *ranges, const struct ranges *other);

// Leaves it empty.
void ranges_free(struct ranges *ranges);

#endif
