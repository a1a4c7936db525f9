// A stream map, in place.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void map(int n, float *a, const float *b) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    a[i] = (a[i] * a[i] + b[i] * b[i]) * (a[i] - b[i]);
}
int main(void) {
  int n = opaque(100003);
  float *a = floats(n), *b = floats(n);
  map(n, a, b);
  DIGEST(a, n);
}
