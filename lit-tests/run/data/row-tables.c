// Row-pointer tables: one block, separately allocated rows, and rows that repeat.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#define RELAX b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1])
KERNEL void relax(int n, int m, double **b, double **a) {
  int i, j;
#pragma stencil
  for (i = 1; i < n - 1; i++) /* parallel */
    for (j = 1; j < m - 1; j++) RELAX;
}
KERNEL void relax_shared_rows(int n, int m, double **b, double **a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* serial: overlap between iterations */
    for (int j = 1; j < m - 1; j++) RELAX;
}
int main(void) {
  enum { N = 61, M = 83 };
  double *block = doubles(N * M), *a[N], *b[N];
  for (int i = 0; i < N; i++) a[i] = block + i * M, b[i] = doubles(M);
  relax(N, M, b, a), relax(N, M, a, b);
  DIGEST(block, N * M);
  b[9] = b[40], b[20] = a[30];
  relax_shared_rows(N, M, b, a);
  for (int i = 0; i < N; i++) DIGEST(b[i], M);
}
