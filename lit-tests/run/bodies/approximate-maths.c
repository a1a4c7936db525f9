// Under approx the transcendental functions reach the GPU and stay close.
// RUN: %{compare} %s --targets spirv --approx --tolerance 2e-5
#include "../Inputs/case.h"

#define NEST(...) _Pragma("stencil approx") for (int i = 1; i < n; i++) { \
    double x = a[i] * 4 - 1.9, y = a[i - 1]; \
    float u = x, v = y; \
    double results[] = {__VA_ARGS__}; \
    for (size_t k = 0; k < sizeof results / sizeof *results; k++) b[i * 12 + k] = results[k]; \
  } \
  for (int i = 12; i < 12 * n; i += 35) about(b[i])

int main(void) {
  int n = opaque(701);
  double *a = doubles(n), *b = doubles(12 * n);
  NEST(sin(x), cos(x), tan(x), asin(y - 1), acos(y - 1), atan(x), atan2(x, y), sinf(u), cosf(u), atan2f(u, v)); /* parallel */
  NEST(sinh(x), cosh(x), tanh(x), asinh(x), acosh(y + 1), atanh(y - 1), tanhf(u), coshf(v)); /* parallel */
  NEST(exp(x), exp2(x), expm1(x), log(y), log2(y), log10(y), log1p(y), pow(y, x), expf(u), logf(v), powf(v, u), pow(-y, 3)); /* parallel */
  NEST(cbrt(x), hypot(x, y), erf(x), erfc(y), erff(u), cbrtf(v)); /* parallel */
  // Only an OpenCL driver has an accurate tgamma, and no GPU has the Bessel functions.
  NEST(tgamma(y), tgammaf(v)); /* threads */
  NEST(fmod(x, y), remainder(x, y), fdim(x, y), ldexp(x, i % 9), logb(x), lround(u), lrintf(v), nextafter(x, y), ilogb(x)); /* parallel */
  NEST(j0(x), y1(y), expf(u) * v); /* threads */
}
