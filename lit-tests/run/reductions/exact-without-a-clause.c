// Maxima and integer sums need no clause; a temporary keeps its last value.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void compare(int n, int m, const double *a, const double *b) {
  double largest = 0, d = -1;
  long above = 5;
  int i, j, any = 0;
#pragma stencil
  for (i = 0; i < n; i++) /* parallel */
    for (j = 1; j < m; j++) {
      d = fabs(a[i * m + j] - b[i * m + j - 1]);
      if (d > largest) largest = d;
      if (d > 0.5) above++;
      any |= d > 0.98;
    }
  printf("%a %a %ld %d\n", largest, d, above, any);
}
int main(void) {
  double *a = doubles(90 * 111), *b = doubles(90 * 111);
  a[777] = NAN;
  compare(opaque(90), opaque(111), a, b);
  compare(opaque(0), opaque(111), a, b);
}
