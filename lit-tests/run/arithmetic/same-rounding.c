// Multiply-add that cancels, division and subnormals round as on the host.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void round_trip(int n, float *out, const float *a, const float *b) {
#pragma stencil
  for (int i = 1; i < n; i++) { /* parallel */
    out[3 * i] = a[i] * b[i] - b[i] * a[i] + (a[i - 1] * a[i] - 1.0f);
    out[3 * i + 1] = a[i] / b[i - 1];
    out[3 * i + 2] = a[i] * 1e-20f * (b[i] * 1e-20f);
  }
}
int main(void) {
  int n = opaque(9001);
  float *a = floats(n), *b = floats(n), *out = floats(3 * n);
  round_trip(n, out, a, b);
  DIGEST(out, 3 * n);
}
