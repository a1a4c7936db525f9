// Hundreds of small launches, in any order, share buffers and leave the gaps between them alone.
// RUN: %{compare} %s
#include "../Inputs/case.h"

KERNEL void visit(int count, const int *order, int pitch, int m, double *b, double *a) {
#pragma stencil
  for (int k = 0; k < count; k++) {
    double *to = b + order[k] * pitch, *from = a + order[k] * pitch;
    for (int j = 1; j < m; j++) /* parallel */
      if (from[j] > -0.25) to[j] += from[j - 1] / 3;
    to[m] += to[1];
  }
}
int main(void) {
  int n = opaque(400), pitch = opaque(21), *upwards = indices(n, n), *outwards = indices(n, n);
  for (int k = 0; k < n; k++) upwards[k] = k, outwards[k] = n / 2 + (k % 2 ? -(k + 1) / 2 : k / 2);
  double *a = doubles(n * pitch), *b = doubles(n * pitch);
  AFTER(visit(n, upwards, pitch, 17, b, a), b, n * pitch);
  AFTER(visit(n, outwards, pitch, 19, a, b), a, n * pitch);
  AFTER(visit(3 * n, indices(3 * n, n), pitch, 9, b, a), b, n * pitch);
}
