// With the usual settings, sweeps that fit the caches are tiled as steps, unless host code reads
// each result.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-cpu} %s -o app && %{plain} %s -o plain && ./plain > want
// DEFINE: %{run} = env STENCIL_THREADS=2 STENCIL_CACHES=1M,32M STENCIL_REPORT=report.json
// RUN: %{run} STENCIL_DEVICE=cpu ./app | cmp - want
// RUN: python3 %S/../gpu/Inputs/rows.py report.json tiled | FileCheck %s
// RUN: %{run} STENCIL_DEVICE=auto ./app | cmp - want
// CHECK: stepping cpu {{[1-9][0-9]+$}}
// CHECK: watched cpu 0{{$}}

#include <stdio.h>

enum { N = 300, STEPS = 400 };
static double grids[2][N][N];
static volatile double seen;

__attribute__((noinline)) static void stepping(void) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    double (*from)[N] = grids[t % 2], (*to)[N] = grids[1 - t % 2];
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1] + 1) / 4;
  }
}

__attribute__((noinline)) static void watched(void) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    double (*from)[N] = grids[t % 2], (*to)[N] = grids[1 - t % 2];
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1] + 1) / 4;
    seen = to[N / 2][N / 2];
  }
}

int main(void) {
  stepping();
  watched();
  printf("%a %a\n", grids[0][5][7], seen);
}
