// Every family of math.h keeps the host's bits; those that are exact everywhere reach the GPU.
// RUN: %{compare} %s
// RUN: %{compare} %s --targets spirv -fno-math-errno %if !aarch64 %{ -march=native %}
#include "../Inputs/case.h"

#define NEST(...) _Pragma("stencil") for (int i = 1; i < n; i++) { \
    double x = a[i] * 40 - 40, y = a[i - 1]; \
    float u = x, v = y; \
    double results[] = {__VA_ARGS__}; \
    for (size_t k = 0; k < sizeof results / sizeof *results; k++) b[k * n + i] = results[k]; \
  } \
  printf("%d ", __LINE__), DIGEST(b, 16 * n)

static double split(double x) { int e; double f = frexp(x, &e), whole; return modf(f * e, &whole) + 3 * whole; }
static double quotient(double x, double y) { int q; double r = remquo(x, y, &q); return r + q % 8; }

int main(void) {
  int n = opaque(2001);
  double *a = doubles(n), *b = doubles(16 * n);
  for (int i = 0; i < n; i += 9) a[i] = 0.5 + i % 80 / 80.0;
  NEST(floor(x), ceil(x), trunc(x), round(x), rint(x), nearbyint(x), floorf(u), ceilf(u), truncf(u), roundf(u), rintf(v)); /* parallel */
  NEST(fabs(x), copysign(y, x), sqrt(y), sqrtf(v), fma(x, y, -x), fmaf(u, v, v), fmin(x, y), fmaxf(u, v), labs((long)x)); /* parallel */
  NEST(!!isnan(x / x), isinf(y / x), isfinite(v / u), !!signbit(x), isnormal(u), fpclassify(x), isgreater(x, y), isunordered(u, v)); /* parallel */
  NEST(lround(x), lrint(x), llround(x), llrint(x), lroundf(u), lrintf(v)); /* threads */
  NEST(fmod(x, y), remainder(x, y), fdim(x, y), fmodf(u, v), nextafter(x, y), quotient(x, y)); /* threads */
  NEST(ldexp(x, i % 9), scalbn(y, -i), scalbnf(u, 3), logb(y), ilogb(v), split(x)); /* threads */
  NEST(sin(x), cos(x), tan(x), asin(y - 1), acos(y - 1), atan(x), atan2(x, y), sinf(u), cosf(u), tanf(v), atan2f(u, v)); /* threads */
  NEST(sinh(x), cosh(x), tanh(x), asinh(x), acosh(y + 1), atanh(y - 1), tanhf(u), coshf(v)); /* threads */
  NEST(exp(x), exp2(x), expm1(x), log(y), log2(y), log10(y), log1p(y), pow(y, x), cbrt(x), hypot(x, y), expf(u), logf(v), powf(v, u)); /* threads */
  NEST(erf(x), erfc(y), tgamma(y), j0(x), j1(x), jn(3, x), y0(y), yn(2, y), erff(u), j0f(v)); /* threads */
  NEST(lgamma(y), lgammaf(v), u); /* threads */
  NEST(sinl(x), sqrtl(y), powl(y, u), fabsl(v)); /* threads */
}
