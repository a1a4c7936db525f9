// Under `auto`, the check of a first run passes steps that are fused across their copies, a
// sequence, and a nest with scratch rows. It still fails each if its kernel does nothing.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-opencl} %s %S/Inputs/disguise.c -Wl,--wrap=faccessat,--wrap=dlopen,--wrap=dlsym -o app
// RUN: %{plain} %s -o plain && ./plain > want
// DEFINE: %{run} = env STENCIL_THREADS=1 STENCIL_STEP_WORK=1024M STENCIL_REPORT=report.json MACHINE=gpu
// DEFINE: %{agrees} = 2> errors | tail -1 | cmp - want
//
// RUN: %{run} ./app %{agrees} && count 0 < errors
// RUN: %{rows} report.json launches tiled reason | FileCheck %s --match-full-lines
// CHECK: copy opencl:0 {{[0-9]+}} {{[1-9][0-9]+}} None
// CHECK: pull opencl:0 20 {{[1-9][0-9]?}} None
// CHECK: push opencl:0 20 {{[1-9][0-9]?}} None
// CHECK: smooth opencl:0 {{[1-9]}} 0 None
// CHECK: sweep opencl:0 {{[0-9]+}} {{[1-9][0-9]+}} None
//
// RUN: for victim in '*fused' '*sequence' '*smooth*'; do \
// RUN:   %{run} VICTIM="$victim" DEFECT=idle ./app %{agrees} && grep 'failed its first run' errors || exit; \
// RUN: done
#include <stdio.h>

enum { N = 512, STEPS = 4000 };
static float grid[N][N], next[N][N], kept[N];

static void sweep(void) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      next[i][j] = 0.25f * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1]) + 1;
}

static void copy(void) {
  for (int i = 1; i < N - 1; i++)
    for (int j = 1; j < N - 1; j++)
      grid[i][j] = next[i][j];
}

static void push(void) {
  for (int i = 0; i < N - 1; i++)
    for (int j = 0; j < N; j++)
      next[i][j] += 0.25f * (grid[i + 1][j] - grid[i][j]);
}

static void pull(void) {
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++)
      grid[i][j] += 0.25f * (next[i][j] - next[i - 1][j]);
}

static void smooth(void) {
  float own[N];
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++)
      own[j] = kept[j] = 0.5f * grid[i][j];
    for (int j = 0; j < N; j++)
      grid[i][j] = own[N - 1 - j] + kept[N - 1 - j] + 1;
  }
}

int main(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      grid[i][j] = (float)(i * j % 17 + 1);
#pragma stencil
  {
    for (int step = 0; step < STEPS; step++) {
      sweep();
      copy();
    }
    for (int step = 0; step < 20; step++) {
      push();
      grid[200][300] += 1;
      pull();
    }
    for (int round = 0; round < 3; round++)
      smooth();
  }
  double sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      sum += (grid[i][j] + 3.0 * next[i][j] + kept[j]) * (i + 2 * j);
  printf("%a\n", sum);
}
