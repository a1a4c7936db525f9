// Arithmetic on 64-bit integers.
#ifndef STENCIL_RT_BASE_NUMBERS_H
#define STENCIL_RT_BASE_NUMBERS_H

#include <stdint.h>

static inline int64_t min64(int64_t a, int64_t b) {
  return a < b ? a : b;
}
static inline int64_t max64(int64_t a, int64_t b) {
  return a > b ? a : b;
}
static inline int64_t abs64(int64_t a) {
  return a < 0 ? -a : a;
}
// For a >= 0 and b > 0.
static inline int64_t divide_up(int64_t a, int64_t b) {
  return a / b + (a % b != 0);
}

static inline int64_t gcd64(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

// The least `index` below `count` for which the condition holds, or else `count`. It must hold for
// all after that one too.
#define BISECT(index, count, condition)                                                            \
  ({                                                                                               \
    int64_t first_ = 0, end_ = (count);                                                            \
    while (first_ < end_) {                                                                        \
      int64_t(index) = (first_ + end_) >> 1;                                                       \
      if (condition)                                                                               \
        end_ = (index);                                                                            \
      else                                                                                         \
        first_ = (index) + 1;                                                                      \
    }                                                                                              \
    first_;                                                                                        \
  })

static inline char *pointer_to(int64_t address) {
  return (char *)(uintptr_t)address;
}

// A float or a double, as it lies in a word.
union real {
  int64_t word;
  float narrow;
  double wide;
};

#endif
