// The original sums before it knows that no path will use the sum, and so raises FE_INEXACT.
// RUN: %{compare} %s --targets none -Wno-pass-failed
#include "../Inputs/case.h"
#include <fenv.h>
#define FLAGS(call) (feclearexcept(FE_ALL_EXCEPT), call, printf("%s: %x\n", #call, fetestexcept(FE_ALL_EXCEPT)))
static float add(const float *u, int count) {
  float sum = 0;
  for (int k = 0; k < count; k++) sum += u[k];
  return sum;
}
#define SUM float sum = add(u + i, reach); v[i] = u[i]
KERNEL void prints(int n, int reach, int limit, float *v, const float *u) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    SUM;
    if (i > limit) fprintf(stderr, "%g\n", sum);
  }
}
KERNEL void exits(int n, int reach, int limit, float *v, const float *u) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    SUM;
    if (i > limit) exit((int)sum);
  }
}
KERNEL void breaks(int n, int reach, float *v, const float *u, float *last) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    SUM;
    if (u[i] < 0) { *last = sum; break; }
  }
}
KERNEL void stores_it_too(int n, int reach, float *v, const float *u) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    SUM + sum;
    if (u[i] < 0) fprintf(stderr, "%g\n", sum / 3);
  }
}
int main(void) {
  int n = opaque(5000), reach = opaque(7);
  float *u = floats(n + reach), *v = floats(n), last;
  FLAGS(prints(n, reach, n, v, u));
  FLAGS(exits(n, reach, n, v, u));
  FLAGS(breaks(n, reach, v, u, &last));
  FLAGS(stores_it_too(n, reach, v, u));
  DIGEST(v, n);
}
