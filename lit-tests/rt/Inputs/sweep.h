// One nest, in the function `sweep`, for programs that test what happens around a launch.
#ifndef STENCIL_TESTS_SWEEP_H
#define STENCIL_TESTS_SWEEP_H

#include <stdbool.h>

enum { LARGE = 1 << 20 };

static unsigned numbers[LARGE];

__attribute__((noinline)) static void sweep(int count, unsigned salt) {
#pragma stencil
  for (int i = 0; i < count; i++)
    numbers[i] = (unsigned)i * salt + 1;
}

static inline bool sweep_is_right(int count, unsigned salt) {
  sweep(count, salt);
  for (int i = 0; i < count; i++)
    if (numbers[i] != (unsigned)i * salt + 1)
      return false;
  return true;
}

#endif
