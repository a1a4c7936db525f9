// Counts, for each byte, how often it has been entered and not yet exited.
#ifndef STENCIL_RT_DATA_TALLY_H
#define STENCIL_RT_DATA_TALLY_H

#include "rt/base/ranges.h"

// The count of the bytes from `address` up to the next step's. Before the first step it is zero.
struct tally_step {
  int64_t address, count;
};

// All zero if zeroed. No step has the count of the one before it.
struct tally {
  struct tally_step *steps;
  int64_t count, capacity;
};

// Changes the count of each of these bytes, though not to less than zero. It fails only for want of
// memory, and then changes nothing.
bool tally_add(struct tally *tally, const struct ranges *ranges, int change);

// Fills an empty set with the bytes whose count is not zero; for want of memory, with some of them.
void tally_counted(const struct tally *tally, struct ranges *ranges);

void tally_free(struct tally *tally);

#endif
