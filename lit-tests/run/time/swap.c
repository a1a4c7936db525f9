// Pointer swap, odd and even step counts, unequal borders. Data crosses once each way a call.
// transfers: 1000000
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL double *run(int steps, int n, double *a, double *b) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = 0.25 * (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1]);
    double *c = a;
    a = b, b = c;
  }
  return a;
}
int main(void) {
  int n = opaque(100);
  double *a = doubles(n * n), *b = doubles(n * n);
  for (int steps = 0; steps < 100; steps += 49) printf("%d\n", run(steps, n, a, b) == a), DIGEST(a, n * n), DIGEST(b, n * n);
}
