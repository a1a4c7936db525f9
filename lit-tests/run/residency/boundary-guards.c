// Two grids of 80,000 bytes, with guards in the loop, cross once each way in 50 steps.
// RUN: %{compare} %s --targets spirv
// RUN: %{crosses} 160000 160000
#include "../Inputs/case.h"
KERNEL void run(int n, double *a, double *b) {
#pragma stencil
  for (int t = 0; t < 50; t++) {
    for (int i = 0; i < n; i++) /* parallel */
      for (int j = 0; j < n; j++) {
        double sum = a[i * n + j];
        if (i > 0) sum += a[(i - 1) * n + j];
        if (j < n - 1) sum += a[i * n + j + 1];
        if (i < n - 1 && j > 0 && sum > 2) b[i * n + j] = sum / 3;
      }
    double *c = a;
    a = b, b = c;
  }
}
int main(void) {
  int n = opaque(100);
  double *a = doubles(n * n), *b = doubles(n * n);
  run(n, a, b);
  DIGEST(a, n * n), DIGEST(b, n * n);
}
