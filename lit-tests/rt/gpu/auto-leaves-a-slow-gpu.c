// The model sends this loop to the GPU, and the clock decides whether it stays. In the other tests
// only STENCIL_STEP_WORK keeps their GPU, which is the CPU, from being left.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{make} = %{for-opencl} %s %S/Inputs/disguise.c -Wl,--wrap=faccessat,--wrap=dlopen,--wrap=dlsym
// DEFINE: %{run} = env STENCIL_THREADS=1 STENCIL_REPORT=report.json MACHINE=gpu VICTIM='*_main_*'
// DEFINE: %{expect} = %{rows} report.json launches choice | FileCheck %s --check-prefix
// RUN: %{make} -o app && %{plain} %s -o plain && ./plain 1000 > want
//
// RUN: %{run} DEFECT=busy ./app 1000 | tail -1 | cmp - want
// RUN: %{expect} BUSY
// BUSY: main cpu {{[0-9]+}} the GPU was slower when it was timed
// BUSY: main opencl:0 {{[1-9][0-9]?}} a GPU is expected
//
// RUN: %{run} DEFECT=quick ./app 1000 > out
// RUN: %{expect} QUICK
// QUICK: main opencl:0 {{[2-9][0-9][0-9]}} a GPU is expected
//
// Under `approx` the devices give different bits, so there is no clock.
// RUN: %{make} -DAPPROX -o app -lm && %{run} DEFECT=busy ./app 700 > out
// RUN: %{expect} APPROX
// APPROX: main cpu {{[0-9]+}} a GPU would not yet have repaid its start
// APPROX: main opencl:0 {{[1-9][0-9]+}} a GPU is expected

#include <stdio.h>
#include <stdlib.h>

enum { N = 1024 };
static float grid[N * N];

int main(int argc, char **argv) {
  int steps = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
#pragma stencil
  for (int step = 0; step < steps; step++)
    for (int i = 0; i < N * N; i++)
      grid[i] = ((grid[i] * 0.5f + 1) * 0.25f + grid[i] * 0.125f) * 0.75f + (float)(step + i);
#ifdef APPROX
#pragma stencil approx
  for (int i = 0; i < 9 * steps; i++)
    grid[i] = __builtin_sinf(grid[i]);
#endif
  printf("%a\n", grid[7] + grid[N]);
}
