// Each step calls `cbrt` for 42 once: in its kernel, in its original loop, and twice more when the
// batch runs launch by launch and then together. The library spoils the very last.
//
// RUN: mkdir -p %t.libraries
// RUN: %{plain} -shared -fPIC %S/../Inputs/spoilt-cbrt.c -o %t.libraries/libimf.so
// RUN: %{for-opencl} %s %t.libraries/libimf.so -lm -o %t
// DEFINE: %{checked} = env STENCIL_CHECK=1 STENCIL_THREADS=1 STENCIL_CACHES=2K,16K
// RUN: %t NONE > %t.want && %{checked} STENCIL_REPORT=1 %t NONE 2> %t.report | diff - %t.want
// RUN: FileCheck %s --check-prefix TILED < %t.report
// TILED-COUNT-3: {{(relax|main) +}}cpu 12 {{[0-9]+}} {{12|11}}
// RUN: %{checked} not %t BATCH 2>&1 | %{only} BATCH
// RUN: %if pocl %{ %{checked} STENCIL_DEVICE=opencl STENCIL_REPORT=1 %t NONE 2>&1 | \
// RUN:   FileCheck %s --check-prefix FUSED %}
// FUSED: relax opencl:0 12 {{[0-9]+}} {{[3-9]|1[01]}}

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 400, M = 20, STEPS = 12 };
void spoil_after(int calls);

double grids[2][N][M], seeds[N][M], sums[N][M], copy[N][M], peak;

static void relax(double (*from)[M], double (*to)[M]) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < M - 1; j++)
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]) / 4;
}

int main(int argc, char **argv) {
  spoil_after(argc > 1 && !strcmp(argv[1], "BATCH") ? 4 * STEPS - 1 : 1 << 30);
  seeds[7][3] = grids[0][N / 2][5] = 42;
#pragma stencil
  for (int t = 0; t < STEPS; t++)
    relax(grids[t % 2], grids[1 - t % 2]);
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    // BATCH: {{.*}} check failed in main: element 143 of 'sums' is 504.5 when the steps run together, but 504 when they run one by one
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        sums[i][j] += cbrt(seeds[i][j]) + grids[0][i][j];
    sums[9][9] += t;
    memcpy(copy, grids[0], sizeof copy);
    peak = 0;
    for (int i = 0; i < N; i++)
      for (int j = 0; j < M; j++)
        peak = fmax(peak, grids[0][i][j] = copy[i][j] / 2);
  }
  printf("%a %a %a %a\n", sums[7][3], sums[9][9], sums[N / 2][5], peak);
}
