// The arguments are the steps of a time loop, and how many of the last ones call the outside world,
// which takes their data off a GPU. The model reckons a step at 0.6 ms on one thread.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-opencl} %s %S/Inputs/disguise.c -Wl,--wrap=faccessat,--wrap=dlopen,--wrap=dlsym -o app
// RUN: %{plain} %s -o plain
// RUN: ./plain 700 0 > 700.out && ./plain 50 0 > 50.out
// DEFINE: %{run} = env STENCIL_THREADS=1 STENCIL_STEP_WORK=1024M STENCIL_REPORT=report.json
// DEFINE: %{expect} = > out && tail -1 out | cmp - $steps.out && \
// DEFINE:   (sed '$d' out; %{rows} report.json launches choice | grep -v '^sweep serial') \
// DEFINE:   | FileCheck %s --match-full-lines --implicit-check-not '{{.}}' --check-prefix
//
// RUN: steps=50; %{run} MACHINE=gpu ./app $steps 0 %{expect} SHORT
// SHORT: sweep cpu 50 a GPU would not yet have repaid its start
// SHORT: wall cpu 50 a GPU would not yet have repaid its start
//
// RUN: steps=700; %{run} MACHINE=gpu ./app $steps 0 %{expect} LONG
// LONG: opened libOpenCL.so.1
// LONG: sweep cpu {{[0-9]+}} a GPU would not yet have repaid its start
// LONG: sweep opencl:0 {{[0-9][0-9]+}} a GPU is expected to finish first
// LONG: wall cpu {{.*}}
// LONG: wall opencl:0 {{[0-9][0-9]+}} its data is on the GPU
//
// Without a report the choice is the same.
// RUN: env STENCIL_THREADS=1 MACHINE=gpu ./app 700 0 > out && tail -1 out | cmp - 700.out
// RUN: grep -q opened out
//
// RUN: %{run} MACHINE=gpu ./app $steps 700 %{expect} RELEASED
// RELEASED: sweep cpu 700 a GPU would lose more on transfers than it gains
// RELEASED: wall cpu 700 {{.*}}
//
// RUN: %{run} MACHINE=gpu ./app $steps 100 %{expect} BACK
// BACK: opened libOpenCL.so.1
// BACK: sweep cpu {{[0-9]+}} a GPU would lose more on transfers than it gains
// BACK: sweep opencl:0 {{.*}}
// BACK: wall cpu {{.*}}
// BACK: wall opencl:0 {{.*}}
//
// Trials then give some launches to the original loop.
// RUN: %{run} MACHINE=bare ./app $steps 0 %{expect} BARE
// RUN: %{run} MACHINE=cpu ./app $steps 0 %{expect}es=POCL,BARE
// POCL: opened libOpenCL.so.1
// BARE: sweep cpu {{[0-9]+}} the machine has no GPU that would be faster
// POCL: wall cpu {{.*}}
// BARE: wall serial {{.*}}

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { N = 1024 };

static float grids[2][N][N];

static void sweep(float (*to)[N], float (*from)[N]) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      to[i][j] = 0.25f * (from[i - 1][j] + from[i + 1][j] + from[i][j - 1] + from[i][j + 1]);
}

static void wall(float (*grid)[N]) {
  for (int i = 0; i < N; i++)
    grid[i][0] = grid[i][1];
}

int main(int argc, char **argv) {
  int steps = argc > 2 ? (int)strtol(argv[1], NULL, 10) : 0;
  int quiet_steps = argc > 2 ? steps - (int)strtol(argv[2], NULL, 10) : 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      grids[0][i][j] = grids[1][i][j] = (float)(i * j % 17 + 1);
#pragma stencil
  for (int step = 0; step < steps; step++) {
    sweep(grids[1 - step % 2], grids[step % 2]);
    wall(grids[1 - step % 2]);
    if (step >= quiet_steps)
      getppid();
  }
  double sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      sum += grids[0][i][j] * (double)(i + 2 * j);
  printf("%a\n", sum);
}
