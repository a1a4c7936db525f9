// Where the host build fuses multiply-add, so does every device.
// REQUIRES: fma
// RUN: %{compare} %s -mavx2 -mfma
#include "../Inputs/case.h"
KERNEL void fused(int n, double *out, const double *a, const double *b) {
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    out[i] = a[i] * b[i - 1] - 1.0;
}
int main(void) {
  int n = opaque(9001);
  double *a = doubles(n), *b = doubles(n), *out = doubles(n);
  fused(n, out, a, b);
  DIGEST(out, n);
}
