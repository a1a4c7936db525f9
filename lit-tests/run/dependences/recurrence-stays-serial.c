// A true recurrence stays serial, and the compiler says so.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void decay(int n, double *a) {
  a[0] = 1;
#pragma stencil
  for (int i = 1; i < n; i++)
    a[i] = 0.5 * a[i - 1] + a[i]; /* warning: read of .a\[i - 1\]. depends on the write to .a\[i\]. */
}
int main(void) {
  double *a = doubles(4000);
  decay(opaque(4000), a);
  DIGEST(a, 4000);
}
