// With -frounding-math, `<` raises FE_INVALID for a NaN at every level, and isless() does not.
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -frounding-math -Rpass=stencil %s -o %t -lm 2>&1 | FileCheck %s
// RUN: STENCIL_DEVICE=cpu %t
#include <fenv.h>
#include <math.h>

__attribute__((noinline)) void loud(int n, const double *in, int *out) {
#pragma stencil
  for (int i = 0; i < n; i++)
    out[i] = in[i] < 1;
  // CHECK-DAG: its comparison raises FE_INVALID for a NaN
}

__attribute__((noinline)) void quiet(int n, const double *in, int *out) {
#pragma stencil
  // CHECK-DAG: .c:[[#@LINE+1]]:3: remark: nest accelerated
  for (int i = 0; i < n; i++)
    out[i] = isless(in[i], 1);
}

int main(void) {
  double in[] = {0, NAN, 2};
  int out[3];
  feclearexcept(FE_ALL_EXCEPT);
  loud(3, in, out);
  return !fetestexcept(FE_INVALID) || out[0] != 1 || out[1] || out[2];
}
