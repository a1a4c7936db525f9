// The floating-point flags after a loop are those of the original: workers and waiting launches add
// theirs, and the runtime's own arithmetic adds none.
// RUN: %{compare} %s --targets none
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=spirv %s -lm -o %t
// RUN: env STENCIL_REPORT=/dev/stdout %t | FileCheck %s
// CHECK: "reciprocals", "device": "cpu", {{.*}} "choice": "its file reads errno or the floating-point flags
#include "../Inputs/case.h"
#include <fenv.h>
#define FLAGS(call) (feclearexcept(FE_ALL_EXCEPT), call, printf("%s: %x\n", #call, fetestexcept(FE_ALL_EXCEPT)))
KERNEL void reciprocals(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = 1 / u[i]; /* threads */
}
KERNEL void extended(int n, long double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = 1.0L / u[i]; /* threads */
}
KERNEL void steps(int n, double *a, double *b, const double *u, double *trace, double divisor) {
#pragma stencil
  for (int t = 0; t < 6; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled threads */
      for (int j = 0; j < n; j++) b[i * n + j] = (a[i * n + j - n] + a[i * n + j + n]) / u[i * n + j];
    double *swap = a;
    a = b, b = swap;
    trace[t] = a[n * n / 2] / divisor;
  }
}
static double *twos(int n) {
  double *p = doubles(n);
  while (n--) p[n] = 2;
  return p;
}
int main(void) {
  int n = opaque(400), all = n * n;
  double *u = twos(all), *v = twos(all), *a = twos(all), *b = twos(all), trace[6];
  long double *wide = allocate(all * sizeof *wide);
  FLAGS(reciprocals(all, v, u)), FLAGS(extended(all, wide, u));
  FLAGS(steps(n, a, b, u, trace, 1)), FLAGS(steps(n, a, b, u, trace, 0));
  for (int k = 0; k < 8; k++) {
    int at = n + (all - 2 * n) / 8 * k;
    u[at] = k % 2 ? 0 : 3;
    FLAGS(reciprocals(all, v, u)), FLAGS(extended(all, wide, u));
    a = twos(all), b = twos(all);
    FLAGS(steps(n, a, b, u, trace, 1));
    u[at] = 2;
  }
  a = twos(all), b = twos(all);
  FLAGS((feraiseexcept(FE_OVERFLOW), steps(n, a, b, u, trace, 1))); // glibc raises it in the x87
}
