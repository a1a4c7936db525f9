// The outer loop is short and the inner count varies, so the work shows only in the first row.
// Looking at that row loads nothing that the original loop would not.
// RUN: %{compare} %s --targets none
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none %s -o %t -lm
// RUN: env STENCIL_REPORT=1 %t 2>&1 >/dev/null | sort -t: -k2n | FileCheck %s
#include "../Inputs/case.h"

KERNEL void chunks(int parts, int n, float *a, const float *b) {
  int length = (n + parts - 1) / parts;
#pragma stencil // CHECK: {{ chunks +cpu}}
  for (int p = 0; p < parts; p++)
    for (int i = p * length; i < ((p + 1) * length < n ? (p + 1) * length : n); i++) a[i] = b[i] / 3;
}
KERNEL void listed(int parts, const int *at, float *a, const float *b) {
#pragma stencil // CHECK: {{ listed +cpu}}
  for (int p = 0; p < parts; p++)
    for (int i = at[p]; i < at[p + 1]; i++) a[i] += b[i];
}
KERNEL void lags(int lags, int n, float *r, const float *x) {
#pragma stencil // CHECK: {{ lags +cpu}}
  for (int lag = 0; lag < lags; lag++) {
    float sum = 0;
    for (int i = 0; i < n - lag; i++) sum += x[i] * x[i + lag];
    r[lag] = sum;
  }
}
struct block { int rows; const int *columns; float *u; };
#define BLOCKS(name) KERNEL void name(int count, const struct block *b) { \
  _Pragma("stencil") for (int k = 0; k < count; k++) \
    for (int j = 0; j < b[k].rows; j++) \
      for (int i = 0; i < *b[k].columns; i++) b[k].u[j * *b[k].columns + i] *= 3; }
BLOCKS(blocks) // CHECK: {{ blocks +cpu}}
BLOCKS(small) // CHECK: {{ small +serial .* too little work}}
BLOCKS(first_is_empty)
KERNEL void first_is_absent(int count, const struct block *const *b) {
#pragma stencil
  for (int k = 0; k < count; k++)
    if (b[k])
      for (int i = 0; i < b[k]->rows; i++) b[k]->u[i] += 1;
}

int main(void) {
  int n = opaque(90000), four = opaque(4), at[] = {0, 20000, 50000, 60000, n}, side = 150, two = 2;
  float *a = floats(n), *b = floats(n);
  AFTER(chunks(four, n, a, b), a, n);
  AFTER(listed(four, at, a, b), a, n);
  AFTER(lags(3 * four, n, a, b), a, n);
  struct block large[] = {{0, NULL, NULL}, {side, &side, a}, {side - 9, &side, b}};
  struct block tiny[] = {{2, &two, a}, {1, &two, b}};
  AFTER(blocks(four / 2, large + 1), b, n);
  AFTER(small(four / 2, tiny), b, n);
  AFTER(first_is_empty(four - 1, large), b, n);
  AFTER(first_is_absent(four / 2, (const struct block *[]){NULL, large + 1}), a, n);
}
