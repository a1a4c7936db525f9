// A recurrence along each line; the lines are independent.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void solve(int n, int m, double *x, double *c) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    c[i * m] = 0;
    for (int j = 1; j < m; j++) {
      c[i * m + j] = 1 / (4 - c[i * m + j - 1]);
      x[i * m + j] = (x[i * m + j] + x[i * m + j - 1]) * c[i * m + j];
    }
    for (int j = m - 2; j >= 0; j--) x[i * m + j] += c[i * m + j] * x[i * m + j + 1];
  }
}
int main(void) {
  int n = opaque(77), m = opaque(59);
  double *x = doubles(n * m), *c = doubles(n * m);
  solve(n, m, x, c);
  DIGEST(x, n * m), DIGEST(c, n * m);
}
