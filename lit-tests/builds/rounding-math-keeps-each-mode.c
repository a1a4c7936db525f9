// A kernel has its constants folded to the nearest, so any other mode takes the original loop.
//
// RUN: %{in-new-folder}
// RUN: %{check} -frounding-math
// RUN: %{check} -frounding-math -march=native -O0
// RUN: %{check} -frounding-math --source %s
#include "../run/Inputs/case.h"
#include <fenv.h>

#define MIX(i) to[i] = (float)(from[i] * (1.0 / 3) + i) + sqrt(2.0) * floor(from[i]) + (int)-from[i]

static void nearest(int n, double *to, const double *from) {
#pragma stencil
  for (int i = 0; i < n; i++) MIX(i); /* parallel */
}
static void upwards(int n, double *to, const double *from) {
#pragma stencil
  for (int i = 0; i < n; i++) MIX(i); /* serial: -frounding-math */
}
int main(void) {
  int n = opaque(3000);
  double *to = doubles(n), *from = doubles(n);
  AFTER(nearest(n, to, from), to, n);
  fesetround(FE_UPWARD);
  AFTER(upwards(n, to, from), to, n);
}
