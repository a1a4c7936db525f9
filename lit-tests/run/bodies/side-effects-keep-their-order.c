// Output and volatile accesses keep their order; the warning names the call.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
int main(void) {
  int n = opaque(3000);
  double *a = doubles(n), *b = doubles(n);
#pragma stencil
  for (int i = 1; i < n; i++) { /* serial: line 10 may be reached */
    b[i] = a[i] - a[i - 1];
    if (b[i] > 0.9) printf("jump at %d\n", i); /* warning: calls .printf. */
  }
  volatile double *port = b;
#pragma stencil
  for (int i = 0; i < n; i++) *port = a[i]; /* warning: port. is volatile */
  DIGEST(b, n);
}
