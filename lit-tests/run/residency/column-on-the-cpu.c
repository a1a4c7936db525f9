// A nest that stays on the CPU moves only the columns that it touches: 800 bytes a step each way.
// RUN: %{compare} %s --targets spirv
// RUN: %{crosses} 125000 190000
#include "../Inputs/case.h"
KERNEL void run(int n, double *a, double *b) {
#pragma stencil
  for (int t = 0; t < 40; t++) {
    for (int i = 1; i < n - 1; i++) /* parallel */
      for (int j = 1; j < n - 1; j++) b[i * n + j] = 0.5 * (a[(i - 1) * n + j] + a[i * n + j - 1]);
    for (int i = 0; i < n; i++) b[i * n] = exp(-b[i * n + n - 2]); /* threads */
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
