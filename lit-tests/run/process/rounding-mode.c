// The caller's rounding mode holds, even when it changes after the first launch.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <fenv.h>
KERNEL void third(int n, float *b, const float *a) {
#pragma stencil
  for (int i = 1; i < n; i++) b[i] = (a[i] + a[i - 1]) / 3; /* threads */
}
int main(void) {
  int n = opaque(500000);
  float *a = floats(n), *b = floats(n);
  third(n, b, a), DIGEST(b, n);
  fesetround(FE_UPWARD);
  third(n, b, a), DIGEST(b, n);
}
