// A box of the places of rt/abi/sequence.h, by axis. A grid of two axes is one place deep.
#ifndef STENCIL_RT_GPU_CUBOID_H
#define STENCIL_RT_GPU_CUBOID_H

#include "rt/abi/sequence.h"
#include "rt/base/numbers.h"

#include <stdbool.h>

enum { FARTHEST_PLACE = 1 << 29 };

struct cuboid {
  int64_t first[3], end[3];
};

static inline bool cuboid_is_empty(const struct cuboid *box) {
  return box->first[0] >= box->end[0] || box->first[1] >= box->end[1] ||
         box->first[2] >= box->end[2];
}

static inline double cuboid_places(const struct cuboid *box) {
  double places = !cuboid_is_empty(box);
  for (int axis = 0; axis < 3; axis++)
    places *= (double)(box->end[axis] - box->first[axis]);
  return places;
}

static inline void cuboid_cut(struct cuboid *box, const struct cuboid *other) {
  for (int axis = 0; axis < 3; axis++) {
    box->first[axis] = max64(box->first[axis], other->first[axis]);
    box->end[axis] = min64(box->end[axis], other->end[axis]);
  }
}

// Makes it the hull of the two. The other is not empty.
static inline void cuboid_join(struct cuboid *box, const struct cuboid *other) {
  if (cuboid_is_empty(box))
    *box = *other;
  for (int axis = 0; axis < 3; axis++) {
    box->first[axis] = min64(box->first[axis], other->first[axis]);
    box->end[axis] = max64(box->end[axis], other->end[axis]);
  }
}

// By so many times these distances; an empty one stays so.
static inline void cuboid_grow(struct cuboid *box, const int32_t *below, const int32_t *above,
                               int64_t times) {
  for (int axis = 0; axis < 3 && !cuboid_is_empty(box); axis++) {
    box->first[axis] -= times * below[axis];
    box->end[axis] += times * above[axis];
  }
}

#endif
