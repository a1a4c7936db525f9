// exp and its kin keep the host library's bits, unless the nest says approx.
// RUN: %{compare} %s --targets spirv --tolerance 1e-12 --approx
#include "../Inputs/case.h"
#define TERM exp(-a[i]) * sin(a[i - 1]) + pow(a[i], 1.3) + log(a[i] + 1) + atan2(a[i], a[i - 1])
int main(void) {
  int n = opaque(3000);
  double *a = doubles(n), *b = doubles(n);
#pragma stencil
  for (int i = 1; i < n; i++) b[i] = TERM; /* threads */
  DIGEST(b, n);
#pragma stencil approx
  for (int i = 1; i < n; i++) b[i] = 2 * (TERM); /* parallel */
  for (int i = 1; i < n; i += 97) about(b[i]);
}
