// Arguments that overlap, and rows that overlap each other, keep the serial result.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void smooth(int n, int m, int pitch, double *b, const double *a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* serial: may overlap */
    for (int j = 1; j < m - 1; j++)
      b[i * pitch + j] = 0.5 * (a[(i - 1) * pitch + j] + a[i * pitch + j + 1]);
}
int main(void) {
  int n = opaque(300), m = opaque(200), size = 2 * n * m;
  double *a = doubles(size), *b = doubles(size);
  smooth(n, m, m, b, a), DIGEST(b, size);
  smooth(n, m, m, a, a), DIGEST(a, size);
  smooth(n, m, m, a + 3, a), DIGEST(a, size);
  smooth(n, m, m, a, a + 5 * m), DIGEST(a, size);
  smooth(n, m, m / 2, b, a), DIGEST(b, size);
  smooth(n, m, 0, b, a), DIGEST(b, size);
}
