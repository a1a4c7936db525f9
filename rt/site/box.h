// A box is a range of counters for each loop around an access.
#ifndef STENCIL_RT_SITE_BOX_H
#define STENCIL_RT_SITE_BOX_H

#include "rt/abi/nest.h"

#include <stdbool.h>

// first, first + step, ... last
struct span {
  int64_t first, last, step;
};

struct box {
  int depth;
  struct span spans[STENCIL_MAX_DEPTH];
};

static inline bool mask_has(uint32_t mask, int depth) {
  return mask >> (depth & 31) & 1;
}

// The deepest loop of a mask that is not empty.
static inline int mask_deepest(uint32_t mask) {
  return 31 - __builtin_clz(mask);
}

static inline bool box_is_empty(const struct box *box) {
  for (int depth = 0; depth < box->depth; depth++)
    if (box->spans[depth].first > box->spans[depth].last)
      return true;
  return false;
}

static inline void box_first_point(const struct box *box, int64_t *counters) {
  for (int depth = 0; depth < box->depth; depth++)
    counters[depth] = box->spans[depth].first;
}

// Steps the counters in `mask`, the deepest fastest and all by one. Returns false after the last.
static inline bool box_next_point(const struct box *box, uint32_t mask, int64_t *counters) {
  for (int depth = box->depth - 1; depth >= 0; depth--) {
    if (!mask_has(mask, depth))
      continue;
    if (counters[depth] < box->spans[depth].last) {
      counters[depth]++;
      return true;
    }
    counters[depth] = box->spans[depth].first;
  }
  return false;
}

// The number of points that box_next_point visits, or INT64_MAX.
static inline int64_t box_size(const struct box *box, uint32_t mask) {
  int64_t size = 1;
  for (int depth = 0; depth < box->depth; depth++)
    if (mask_has(mask, depth) &&
        __builtin_mul_overflow(size, box->spans[depth].last - box->spans[depth].first + 1, &size))
      return INT64_MAX;
  return size;
}

#endif
