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
KERNEL void all_paths(int n, double **d) {
#pragma stencil
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) /* threads */
      for (int j = 0; j < n; j++) d[i][j] = d[i][j] < d[i][k] + d[k][j] ? d[i][j] : d[i][k] + d[k][j];
}
KERNEL void closure(int n, uint8_t (*reaches)[n]) {
#pragma stencil
  for (int k = 0; k < n; k++)
    for (int i = 0; i < n; i++) /* threads */
      for (int j = 0; j < n; j++) reaches[i][j] |= reaches[i][k] & reaches[k][j];
}
// From here on the pivots do change. A negative toll makes a store to one of them count.
KERNEL void tolls(int n, int k, int *d, const int *row, const int *column) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < n; j++) {
      int through = d[i * n + k] + d[k * n + j] + row[i] + column[j];
      if (through < d[i * n + j]) d[i * n + j] = through;
    }
}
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

static void relax(int n) {
  int *d = ints(n * n), *row = ints(n), *column = ints(n);
  double *lengths = doubles(n * n);
  for (int i = 0; i < n * n; i += 7) lengths[i] *= 0.1;
  AFTER(all_paths(n, rows_of(lengths, n, n)), lengths, n * n);
  uint8_t *edges = bytes(n * n);
  for (int i = 0; i < n * n; i++) edges[i] = edges[i] < 4;
  AFTER(closure(n, (void *)edges), edges, n * n);
  for (int k = 0; k < n; k += 23)
    for (int at = 0; at < n; at += 23)
      for (int *toll = row; toll; toll = toll == row ? column : 0) {
        for (int i = 0; i < n * n; i++) d[i] = 5000 * noise();
        for (int i = 0; i < n; i++) row[i] = column[i] = 0;
        toll[at] = -9000;
        AFTER(tolls(n, k, d, row, column), d, n * n);
      }
}

int main(void) {
  relax(opaque(70));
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
