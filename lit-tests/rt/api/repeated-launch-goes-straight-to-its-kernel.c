// A small launch that repeats makes no system call and no allocation, and still notices each
// change.
// RUN: %{for-cpu} -frounding-math -c -DPLAIN %s -o %t.plain.o
// RUN: %{for-cpu} %s %t.plain.o -lm -o %t
// RUN: env STENCIL_DEVICE=cpu %t sealed | %{only} RIGHT
// RIGHT: right
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=1 %t 2>&1 | FileCheck %s
// CHECK-DAG: right
// CHECK-DAG: step{{ +}}cpu
// CHECK-DAG: step{{ +}}serial{{.*}}may overlap
#include <errno.h>
#include <fenv.h>
#include <linux/seccomp.h>
#include <malloc.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SIDE = 16, POINTS = SIDE * SIDE, REPEATS = 6 };
struct grid {
  int side;
};
void plain_step(const struct grid *grid, float *out, const float *in);

#ifdef PLAIN
void plain_step(const struct grid *grid, float *out, const float *in) {
#else
static void step(const struct grid *grid, float *out, const float *in) {
#pragma stencil
#endif
  for (long i = 1; i < grid->side - 1; i++)
    for (long j = 1; j < grid->side - 1; j++)
      out[i * SIDE + j] = sqrtf(in[i * SIDE + j - 1] + in[i * SIDE + j + 1]) / 3;
}

#ifndef PLAIN
static union {
  float values[2 * POINTS];
  uint32_t bits[2 * POINTS];
} got, want;

// Reads from `from` on, which may lie in the output.
static bool repeats_are_right(const struct grid *grid, int from, float first) {
  bool is_right = true;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    for (int i = 0; i < 2 * POINTS; i++)
      got.values[i] = want.values[i] = first + (float)(i + repeat);
    errno = ENOENT;
    plain_step(grid, want.values, want.values + from);
    int error = errno;
    errno = ENOENT;
    step(grid, got.values, got.values + from);
    is_right &= errno == error && !memcmp(got.bits, want.bits, sizeof got);
  }
  return is_right;
}

int main(int argc, char **argv) {
  (void)argv;
  struct grid grid = {.side = SIDE};
  bool is_right = repeats_are_right(&grid, POINTS, 1) && repeats_are_right(&grid, POINTS, -400) &&
                  repeats_are_right(&grid, 0, 1);
  grid.side = SIDE - 3;
  is_right &= repeats_are_right(&grid, POINTS, 1);
  fesetround(FE_UPWARD);
  is_right &= repeats_are_right(&grid, POINTS, 1);
  fesetround(FE_TONEAREST);
  is_right &= repeats_are_right(&grid, POINTS, 1);

  size_t allocated = mallinfo2().uordblks;
  bool is_sealed = argc > 1 && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT);
  is_right &= repeats_are_right(&grid, POINTS, 2) && allocated == mallinfo2().uordblks;
  is_right = is_right && write(STDOUT_FILENO, "right\n", strlen("right\n")) > 0;
  return is_sealed ? (int)syscall(SYS_exit, !is_right) : !is_right;
}
#endif
