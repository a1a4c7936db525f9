// The last vector of a row has lanes without a point, which must not divide zero by zero.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <fenv.h>

KERNEL void ratios(int n, int taps, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    float sum = 0;
    for (int k = 0; k < taps; k++) sum += in[i + k] / in[i];
    out[i] = sum / (n - i);
  }
}

int main(void) {
  for (int n = 1; n < 100; n += 3) {
    float *in = floats(n + 4), *out = floats(n);
    AFTER(ratios(n, opaque(5), out, in), out, n);
    SHOW(fetestexcept(FE_INVALID | FE_DIVBYZERO));
  }
}
