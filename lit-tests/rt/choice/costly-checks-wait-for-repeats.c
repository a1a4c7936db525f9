// A checkerboard in three dimensions is checked row by row, which takes as long as many launches.
// RUN: %{plain} -O2 %s -o %t.plain
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none %s -o %t
// RUN: env STENCIL_REPORT=1 %t 1 2>&1 | FileCheck %s --implicit-check-not='{{ cpu }}'
// CHECK: {{ colour +serial .* its check would take longer than its launches have so far}}
//
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=1 %t 1 2>&1 | FileCheck %s --check-prefix=RUNS
// RUN: env STENCIL_REPORT=1 %t 20000 2>&1 >%t.out | FileCheck %s --check-prefix=RUNS
// RUN: %t.plain 20000 | diff - %t.out
// RUNS: {{ colour +cpu }}
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 48, POINTS = SIDE * SIDE * SIDE };

__attribute__((noinline)) void colour(int n, int c, float *a) {
#pragma stencil
  for (int z = 1; z < n - 1; z++)
    for (int y = 1; y < n - 1; y++)
      for (int x = 1; x < n - 1; x++)
        if ((x + y + z) % 2 == c) {
          int at = (z * n + y) * n + x;
          a[at] =
              (a[at - 1] + a[at + 1] + a[at - n] + a[at + n] + a[at - n * n] + a[at + n * n]) / 6;
        }
}

int main(int argc, char **argv) {
  static float a[POINTS];
  for (int i = 0; i < POINTS; i++)
    a[i] = (float)(i % 11);
  for (long left = strtol(argv[argc - 1], NULL, 10); left > 0; left--)
    colour(SIDE, (int)(left % 2), a);
  for (int i = 0; i < POINTS; i += SIDE + 1)
    printf("%a\n", a[i]);
}
