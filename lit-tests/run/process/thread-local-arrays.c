// Workers use the caller's thread-local variables, not their own.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
enum { N = 1 << 17 };
static __thread double scale, row[N];
KERNEL void fill(const double *u) {
#pragma stencil
  for (int i = 0; i < N; i++) row[i] = scale * u[i]; /* threads */
}
int main(void) {
  scale = opaque(3);
  AFTER(fill(doubles(N)), row, N);
}
