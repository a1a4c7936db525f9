// Arrays that exist only where, or when, a test lets the loop reach them.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void absorb(int n, int m, int strip, float *v, const float *p, const float *density, const float *damp) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) {
      float d = j > 0 ? p[i * m + j] - p[i * m + j - 1] : 0;
      if (i < n - 1) d += p[(i + 1) * m + j];
      if (density) d /= density[i * m + j];
      if (j < strip) d *= damp[j];
      v[i * m + j] += d;
    }
}
int main(void) {
  int n = opaque(32), m = opaque(2048);
  for (int k = 0; k < 6; k++) {
    float *v = floats(n * m), *p = floats(n * m), *damp = floats(10);
    absorb(n, m, opaque(10), v, p, k % 2 ? floats(n * m) : NULL, damp);
    DIGEST(v, n * m);
  }
}
