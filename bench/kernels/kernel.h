// What the time-stepping kernels share beyond the examples' helpers.
#ifndef KERNEL_H
#define KERNEL_H

#include "examples/example.h"

// Memory whose pages are not mapped yet, so that each lands near the thread that fills it.
static inline void *reserve(size_t count, size_t size) {
  void *memory = malloc(count * size);
  if (!memory) {
    perror("malloc");
    exit(1);
  }
  return memory;
}

// A rough field with values from 1 to 64.
static inline int ripple(int i, int j, int k) {
  return 1 + ((i * 7 + j * 13 + k * 29) & 63);
}

static inline double sum_of_squares(const double *values, size_t count) {
  double sum = 0;
  for (size_t at = 0; at < count; at++)
    sum += values[at] * values[at];
  return sum;
}

#endif
