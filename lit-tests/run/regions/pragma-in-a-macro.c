// The operator form, in a macro, as the unbraced arm of an if, at -O0.
// RUN: %{compare} %s --targets spirv -O0 -g
#include "../Inputs/case.h"
#define STENCIL _Pragma("stencil")
int main(void) {
  int n = opaque(5000);
  double *a = doubles(n), *b = doubles(n);
  for (int pass = 0; pass < 4; pass++)
    if (pass % 2)
      STENCIL for (int i = 1; i < n; i++) b[i] = a[i] - a[i - 1]; /* parallel */
    else
      STENCIL for (int i = 1; i < n; i++) a[i] = b[i] + b[i - 1]; /* parallel */
  DIGEST(a, n), DIGEST(b, n);
}
