// Monotonic time, in nanoseconds.
#ifndef STENCIL_RT_BASE_CLOCK_H
#define STENCIL_RT_BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

static inline int64_t clock_read(clockid_t which) {
  struct timespec now;
  clock_gettime(which, &now);
  return now.tv_sec * SECOND + now.tv_nsec;
}

static inline int64_t clock_now(void) {
  return clock_read(CLOCK_MONOTONIC);
}

// Several times as quick, and up to 10 ms behind.
static inline int64_t clock_coarsely(void) {
  return clock_read(CLOCK_MONOTONIC_COARSE);
}

#endif
