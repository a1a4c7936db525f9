// A scratch row that every outer iteration fills before reading; output and input are one array.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void defect(int n, int m, double *r, const double *v, const double *u) {
  double sums[128];
#pragma stencil
  for (int i = 1; i < n - 1; i++) { /* parallel */
    for (int j = 0; j < m; j++) sums[j] = u[(i - 1) * m + j] + u[(i + 1) * m + j];
    for (int j = 1; j < m - 1; j++) r[i * m + j] = v[i * m + j] - sums[j] - 0.5 * (sums[j - 1] + sums[j + 1]);
  }
}
int main(void) {
  int n = opaque(140), m = opaque(101);
  double *r = doubles(n * m), *u = doubles(n * m);
  defect(n, m, r, r, u);
  DIGEST(r, n * m);
}
