// `omp simd` is only a hint, unless it reorders a floating-point reduction.
// RUN: %{compare} %s --targets spirv -fopenmp-simd
#include "../Inputs/case.h"

KERNEL int inside(int n, int m, float *b, const float *a) {
  int j = -1, count = 0;
  float t = 0;
#pragma stencil
  for (int i = 1; i < n - 1; i++) { /* parallel */
#pragma omp simd private(t) safelen(8) reduction(+ : count)
    for (j = 1; j < m - 1; j++) {
      t = a[(i - 1) * m + j] + a[(i + 1) * m + j];
      b[i * m + j] = t + j;
      count += t > 2;
    }
  }
  return j + count;
}

KERNEL void on_the_same_loop(int n, float *b, const float *a) {
#pragma stencil
#pragma omp simd /* parallel */
  for (int i = 0; i < n; i++) b[i] += a[i];
}

KERNEL void reorders(int n, int m, float *b, const float *a) {
#pragma stencil
  {
    for (int i = 0; i < n; i++) {
      float sum = 0;
#pragma omp simd reduction(+ : sum) /* warning: stays OpenMP's */
      for (int j = 0; j < m; j++) sum += a[i * m + j];
      b[i] = sum;
    }
    for (int i = 0; i < n; i++) b[i] *= 2; /* parallel */
  }
}

int main(void) {
  int n = opaque(40), m = opaque(301);
  float *a = floats(n * m), *b = floats(n * m);
  SHOW(inside(n, m, b, a));
  SHOW(inside(n, 2, b, a));
  AFTER(on_the_same_loop(n * m, b, a), b, n * m);
  AFTER(reorders(n, m, b, a), b, n * m);
}
