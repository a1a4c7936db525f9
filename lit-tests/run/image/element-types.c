// Vector, half, complex and 64-bit elements; a loop whose length depends on the data; a promised scatter.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <complex.h>
typedef float float4 __attribute__((vector_size(16)));
int main(void) {
  int n = opaque(4001), *order = ints(n), *count = ints(n);
  float4 *v = (float4 *)floats(4 * n), *w = (float4 *)floats(4 * n);
  float complex *z = (float complex *)floats(2 * n), *dz = (float complex *)floats(2 * n);
  _Float16 *half = allocate(2 * n);
  uint64_t *bits = (uint64_t *)bytes(8 * n);
  for (int i = 0; i < n; i++) order[i] = i * 37 % n;
#pragma stencil
  for (int i = 1; i < n; i++) { /* parallel */
    w[i] = v[i] * v[i - 1] + v[i];
    dz[i] = z[i] - z[i - 1];
    half[i] = (_Float16)v[i][2];
    bits[i] = (bits[i] << 13 | bits[i] >> 51) + __builtin_popcountll(bits[i]);
  }
#pragma stencil independent
  for (int i = 0; i < n; i++) { /* parallel */
    int k = 0;
    for (float x = 0; x < 2 && k < 200; k++) x = x * x + v[i][0] - 0.3f;
    count[order[i]] = k;
  }
  DIGEST(w, n), DIGEST(dz, n), DIGEST(half, n), DIGEST(bits, n), DIGEST(count, n);
}
