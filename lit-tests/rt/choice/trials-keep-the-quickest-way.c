// The program's own clock decides. It ticks at each reading, of which a checked launch makes more
// than the original loop.
// RUN: %{for-cpu} %s -lm -o %t
// RUN: env STENCIL_THREADS=1 STENCIL_REPORT=1 %t 2>&1 | FileCheck %s --check-prefixes CHECK,AUTO
// RUN: env STENCIL_THREADS=1 %t | %{only} CHECK
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=1 %t 2>&1 | FileCheck %s --implicit-check-not=serial
// CHECK-DAG: right
// AUTO-DAG: shift{{ +}}serial{{ +3[0-9][0-9] .*}}the original loop won a trial, since
// AUTO-DAG: shift{{ +}}cpu
// AUTO-DAG: total{{ +}}cpu{{ +}}400
#include <fenv.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { COUNT = 20000, LAUNCHES = 400, TICK = 10000, SECOND = 1000000000 };

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t which, struct timespec *time) {
  static atomic_long now;
  (void)which;
  long nanoseconds = now += TICK;
  *time = (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
  return 0;
}

static void shift(int n, int *out, const int *in) {
#pragma stencil
  for (int i = 0; i < n; i++)
    out[i] += in[i];
}

static double total(int n, const int *in) {
  double sum = 0;
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += in[i];
  return sum;
}

int main(int argc, char **argv) {
  (void)argv;
  static int out[COUNT], in[COUNT + LAUNCHES];
  for (int i = 0; i < COUNT + LAUNCHES; i++)
    in[i] = 1;
  int is_right = 1;
  for (int launch = 1; launch <= LAUNCHES; launch++) {
    shift(COUNT / argc, out, in + launch);
    is_right &= total(COUNT / argc, out) == (double)COUNT * launch;
  }
  puts(is_right && !fetestexcept(FE_ALL_EXCEPT) ? "right" : "wrong");
}
