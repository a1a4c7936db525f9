// RUN: %{compare} %s --targets none
// A queue that is full runs, and then takes more.
#include "../Inputs/case.h"

int main(void) {
  int n = opaque(200), m = opaque(24), steps = opaque(4500);
  float *a = floats(n * m), *b = floats(n * m);
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 0; j < m; j++)
        b[i * m + j] = a[(i - 1) * m + j] * 0.4f - a[(i + 1) * m + j] * 0.6f + t % 5;
    float *swapped = a;
    a = b, b = swapped;
  }
  DIGEST(a, n * m);
  DIGEST(b, n * m);
}
