// How a computed subscript runs along one loop: a clamped or wrapped index is affine but for its
// ends, and so is a table whose rows were allocated one after the other.
#ifndef STENCIL_RT_SITE_COURSE_H
#define STENCIL_RT_SITE_COURSE_H

#include <stdint.h>

// From counter `first` to `last`, the subscript is value + slope * (counter - first).
struct segment {
  int64_t first, last, value, slope;
};

// Within a window, several segments hold the same counter.
struct course {
  int depth, count, longest;
  int64_t slope; // of that segment
  int64_t step;  // divides the difference of any two values
  struct segment segments[];
};

#endif
