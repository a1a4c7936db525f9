// A loop that reads one row and one column of what it writes is cut there, and still runs as kernels.
// RUN: %{compare} %s
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"

KERNEL void paths(int n, int k, int *d) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < n; j++)
      if (d[i * n + k] + d[k * n + j] < d[i * n + j]) d[i * n + j] = d[i * n + k] + d[k * n + j];
}
// Here the pivots do change.
KERNEL void eliminate(int n, int row, int column, double **a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < n; j++) a[i][j] -= 0.1 * a[i][column] * a[row][j];
}
KERNEL void by_columns(int n, int k, double *a) {
#pragma stencil
  for (int j = 0; j < n; j++) /* threads */
    for (int i = n - 1; i >= 0; i--) a[i * n + j] += a[i * n + k] / 9 - a[k * n + j] / 7;
}
KERNEL void two_rows(int n, int k, int m, double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: may overlap */
    for (int j = 0; j < n; j++) a[i * n + j] += a[k * n + j] - a[m * n + j];
}
KERNEL void crossed(int n, int k, double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: may overlap */
    for (int j = 0; j < n; j++) a[i * n + j] += a[j * n + k] / 9;
}

int main(void) {
  for (int n = 5; n < 400; n *= 4) {
    int *d = ints(n * n);
    double *a = doubles(n * n), **rows = rows_of(a, n, n);
    for (int k = 0; k < n; k += (n - 1) / 4) {
      d[k * n + k] = -k;
      AFTER(paths(n, k, d), d, n * n);
      AFTER(eliminate(n, k, k * 3 % n, rows), a, n * n);
      AFTER(by_columns(n, k, a), a, n * n);
    }
    AFTER(two_rows(n, 1, 3, a), a, n * n);
    AFTER(crossed(n, 2, a), a, n * n);
  }
}
