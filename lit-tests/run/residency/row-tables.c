// Unevenly spaced rows, 2 x 48,000 bytes, stay across calls.
// RUN: %{compare} %s --targets spirv
// RUN: %{crosses} 100000 96000
#include "../Inputs/case.h"
enum { N = 60, M = 100 };
KERNEL void relax(int n, int m, double **b, double **a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) b[i][j] = 0.25 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1] + a[i][j + 1]);
}
static double **scattered_rows(void) {
  double *block = doubles(N * (M + 8)), **rows = rows_of(block, N, M);
  for (int i = 0; i < N; i++) rows[i] = block + i * 7 % N * (M + 8) + i * i % 5;
  return rows;
}
void (*volatile hidden)(int, int, double **, double **) = relax;
int main(void) {
  double **a = scattered_rows(), **b = scattered_rows();
#pragma stencil data(a[0 : N][0 : M], b[0 : N][0 : M])
  for (int t = 0; t < 20; t++) hidden(N, M, b, a), hidden(N, M, a, b);
  for (int i = 0; i < N; i++) DIGEST(a[i], M), DIGEST(b[i], M);
}
