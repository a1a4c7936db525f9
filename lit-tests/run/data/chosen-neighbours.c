// Neighbours from an index table, and from the sign of the data.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void advect(int n, int m, float *out, const float *q, const float *flux, const int *north) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) {
      int donor = flux[i * m + j] > 1 ? j - 1 : j + 1;
      out[i * m + j] = q[i * m + donor] * flux[i * m + j] - q[north[i] * m + j];
    }
}
int main(void) {
  int n = opaque(49), m = opaque(66), *north = ints(n);
  for (int i = 0; i < n; i++) north[i] = i ? i - 1 : 0;
  float *out = floats(n * m), *q = floats(n * m), *flux = floats(n * m);
  advect(n, m, out, q, flux, north);
  DIGEST(out, n * m);
}
