// The bytes of one access, in a form that is cheap to compare and to list in order.
#ifndef STENCIL_RT_ACCESS_PATTERN_H
#define STENCIL_RT_ACCESS_PATTERN_H

#include "rt/access/view.h"
#include "rt/base/sets.h"

struct pattern_step {
  int64_t stride, count;
};

// Runs of `run` bytes, each at `start` plus one of the rows plus a multiple of each stride.
struct pattern {
  int64_t low, high; // no byte outside counts
  int64_t start, run;
  int64_t exact; // the access touches every byte; otherwise any of them
  int64_t step_count, row_count;
  struct pattern_step steps[STENCIL_MAX_DEPTH + STENCIL_MAX_TERMS]; // by rising stride
  int64_t *rows; // null but for an unevenly spaced row table; for the owner to free
};

static inline struct pattern pattern_of_range(int64_t low, int64_t high) {
  return (struct pattern){.low = low, .high = high, .start = low, .run = high - low, .exact = true};
}

// May run the inspector, to no more than this precision.
struct pattern pattern_of_view(const struct launch *launch, const struct view *view,
                               enum precision precision);

bool pattern_equals(const struct pattern *a, const struct pattern *b);

// Adds the pattern's bytes among `wanted`.
void pattern_list(const struct pattern *pattern, const struct ranges *wanted, struct ranges *bytes);

#endif
