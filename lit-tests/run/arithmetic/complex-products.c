// Products of every mix of zeros, infinities, NaNs and numbers that overflow.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <complex.h>

enum { KINDS = 8, N = KINDS * KINDS * KINDS * KINDS };

#define PREPARE(real, huge) \
  static const real kinds[KINDS] = {0, -0.0, 1.1, -3.7, huge, INFINITY, -INFINITY, NAN}; \
  real complex *a = allocate(N * sizeof *a), *b = allocate(N * sizeof *b), *c = allocate(N * sizeof *c); \
  for (int i = 0; i < N; i++) { \
    a[i] = __builtin_complex(kinds[i & 7], kinds[i >> 3 & 7]); \
    b[i] = __builtin_complex(kinds[i >> 6 & 7], kinds[i >> 9]); \
  }
// A NaN may have either sign.
#define FINISH(real) \
  for (real *part = (real *)c; part < (real *)(c + N); part++) *part = isnan(*part) ? 42 : *part; \
  DIGEST(c, N)

int main(void) {
  {
    PREPARE(float, 1e30)
#pragma stencil
    for (int i = 0; i < N; i++) c[i] = a[i] * b[i]; /* parallel */
    FINISH(float);
  }
  {
    PREPARE(double, -1e300)
#pragma stencil
    for (int i = 0; i < N; i++) c[i] = a[i] * b[i]; /* parallel */
    FINISH(double);
  }
}
