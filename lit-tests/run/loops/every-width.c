// Every size from empty upward, next to unmapped pages.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void cross(int n, int m, double *b, const double *a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++)
      b[i * m + j] = 0.25 * (a[(i - 1) * m + j] + a[(i + 1) * m + j] + a[i * m + j - 1] + a[i * m + j + 1]);
}
int main(void) {
  for (int m = 0; m < 140; m++) {
    int n = m * 7 % 37;
    double *a = doubles(n * m), *b = doubles(n * m);
    cross(n, m, b, a);
    DIGEST(b, n * m);
  }
}
