// Rows that are allocated before and after a driver has filled the heap still reach the GPU.
// RUN: %{compare} %s
#include "../Inputs/case.h"

KERNEL void smooth(int n, int m, double **b, double **a) {
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 1; j < m; j++) b[i][j] = (a[i - 1][j] + a[i][j - 1]) / 3;
}
int main(void) {
  int n = opaque(8), m = opaque(40);
  size_t gap = 40 << 20;
  char *heap = calloc(n, gap);
  double *a[8], *b[8];
  for (int i = 0; i < n; i++) {
    a[i] = memcpy(heap + i * gap, doubles(m), m * sizeof(double));
    b[i] = a[i] + 2 * m;
  }
  smooth(n, m, b, a);
  for (int i = 0; i < n; i++) digest("smooth", b[i], m * sizeof(double));
}
