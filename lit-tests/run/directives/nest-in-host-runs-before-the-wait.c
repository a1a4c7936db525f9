// A nest that is to overlap an exchange must not stay in the queue while the program waits.
// `peek` breaks the promise on purpose, to see whether it has run.
//
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none %s -o %t
// RUN: env STENCIL_DEVICE=cpu STENCIL_THREADS=1 STENCIL_CACHES=2K,16K %t | FileCheck %s
#include <stdio.h>

enum { N = 1 << 16 };
static double grid[N], halo[8];

static void print(const char *label) {
  printf("%s: %g\n", label, grid[N / 2]);
}

static void (*volatile peek)(const char *) = print;

static void add_one(void) {
  for (int i = 0; i < N; i++)
    grid[i] += 1;
}

int main(void) {
#pragma stencil data(grid, halo)
  {
    add_one();
#pragma stencil host(halo)
    {
      peek("start"); // CHECK: start: 0
      add_one();
      peek("wait"); // CHECK-NEXT: wait: 2
    }
    add_one();
    peek("after"); // CHECK-NEXT: after: 2
  }
  peek("end"); // CHECK-NEXT: end: 3
}
