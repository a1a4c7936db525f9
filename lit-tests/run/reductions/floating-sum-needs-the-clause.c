// A floating sum is never reordered unasked; the warning names the clause to add.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
int main(void) {
  int n = opaque(200000);
  float *a = floats(n), total = 0;
#pragma stencil
  for (int i = 1; i < n; i++) total += a[i] * a[i - 1]; /* warning: add reduction\(\+ : total\) */
  printf("%a\n", total);
}
