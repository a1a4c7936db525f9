// One stencil in every arithmetic type.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <complex.h>
#include <stdbool.h>

#ifdef __aarch64__
typedef long double quad;
#else
typedef __float128 quad;
#endif

#define RUN(type, expression) { \
    type *a = allocate(n * m * sizeof *a), *b = allocate(n * m * sizeof *b); \
    for (int i = 0; i < n * m; i++) a[i] = (type)(long)(noise() * 120 - 100) / (type)3; \
    _Pragma("stencil") for (int i = 1; i < n; i++) \
      for (int j = 1; j < m; j++) { \
        type north = a[(i - 1) * m + j], west = a[i * m + j - 1], here = a[i * m + j]; \
        b[i * m + j] = expression; \
      } \
    digest(#type, b, n * m * sizeof *b); \
  }

int main(void) {
  int n = opaque(19), m = opaque(71);
  RUN(signed char, north * west / (here | 1) >> 1) /* parallel */
  RUN(bool, (north ^ west) && !here) /* parallel */
  RUN(unsigned short, (north + west) % (here | 1) << 3) /* parallel */
  RUN(long long, north * 0x123456789abLL / (west | 1) + (here >> 2)) /* parallel */
  RUN(uint64_t, north / (west | 1) + (here << 40 | here >> 24) + (uint64_t)(float)(here >> 1)) /* parallel */
  RUN(unsigned, __builtin_popcount(north) + __builtin_clz(west | 1) + __builtin_bswap32(here)) /* parallel */
  RUN(unsigned __int128, north * west / (here | 1)) /* threads */
  RUN(_BitInt(24), north * west - here) /* threads */
  RUN(_Float16, north * west + here / 7) /* threads */
  RUN(long double, north * west + here / 7) /* threads */
  RUN(quad, north * west + here / 7) /* threads */
  RUN(float complex, (north + I * west) * (here - I)) /* parallel */
  RUN(double complex, conj(north + I) / (west + I * here + 0.1) + cabs(here)) /* threads */
}
