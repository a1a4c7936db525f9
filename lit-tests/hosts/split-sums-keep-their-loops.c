// On AArch64 LLVM vectorises a sum of products in C's order, and then fuses only some of them.
// RUN: %{compare} %s --aarch64
// RUN: sed -E 's,(/[*]) warning.*([*]/),\1 threads \2,' %s >%t.c
// RUN: %{compare} %t.c --aarch64 -I%S -ffp-contract=off
#include "../run/Inputs/case.h"

enum { N = 75 };

static float add_product(float sum, float x, float y) { return sum + x * y; }

KERNEL void direct(int n, float *b, const float *a) {
#pragma stencil
  for (int y = 0; y < n; y++) { float sum = 0; for (int x = 0; x < n; x++) sum += a[y * n + x] * a[x]; b[y] = sum; } /* warning: fuses only some */
}

KERNEL void through_a_call(int n, float *b, const float *a) {
#pragma stencil
  for (int y = 0; y < n; y++) { float sum = 0; for (int x = 0; x < n; x++) sum = add_product(sum, a[y * n + x], a[x]); b[y] = sum; } /* warning: fuses only some */
}

// No multiply-add here is part of the sum.
KERNEL float beside_a_sum(int n, float *restrict b, const float *restrict a) {
  float sum = 0;
#pragma stencil
  for (int i = 1; i < n; i++) { /* threads */
    b[i] = a[i] * 0.3f + a[i - 1];
    float square = b[i] * b[i];
    sum += square;
  }
  return sum;
}

int main(void) {
  float *a = floats(N * N), *b = floats(N * N);
  AFTER(direct(N, b, a), b, N);
  AFTER(through_a_call(N, b, a), b, N);
  SHOW(beside_a_sum(N * N, b, a));
}
