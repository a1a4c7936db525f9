// Inner bounds that depend on outer counters or on tables.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

KERNEL int lower(int n, double *b, const double *a) {
  int i, j = -1;
#pragma stencil
  for (i = 0; i < n; i++) /* parallel */
    for (j = 0; j <= i; j++) b[i * n + j] = a[i * n + j] + a[j * n + i];
  return j;
}
KERNEL void symmetrise(int n, double a[n][n]) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = i + 1; j < n; j++) a[j][i] = a[i][j];
}
KERNEL void transpose(int n, double *a) {
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 0; j < i; j++) {
      double t = a[i * n + j];
      a[i * n + j] = a[j * n + i], a[j * n + i] = t;
    }
}
KERNEL void band(int n, int half, double *y, const double *a, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    y[i] = 0;
    for (int j = MAX(0, i - half); j <= MIN(n - 1, i + half); j++) y[i] += a[i * n + j] * x[j];
  }
}
KERNEL void blocked(int n, double *b, const double *a) {
#pragma stencil
  for (int ii = 1; ii < n - 1; ii += 8) /* parallel */
    for (int jj = 1; jj < n - 1; jj += 16)
      for (int i = ii; i < MIN(ii + 8, n - 1); i++)
        for (int j = jj; j < MIN(jj + 16, n - 1); j++) b[i * n + j] = a[(i + 1) * n + j] - a[i * n + j - 1];
}
KERNEL void blocked_with_two_tests(int n, int edge, double *b, const double *a) {
#pragma stencil
  for (int ii = 0; ii < n; ii += edge) /* parallel */
    for (int jj = 0; jj < n; jj += edge)
      for (int i = ii; i < ii + edge && i < n; i++)
        for (int j = jj; j < jj + edge && j < n; j++) b[j * n + i] = a[i * n + j];
}
KERNEL void coastline(int n, double *b, const double *a, const int *west) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = west[i]; j < n; j++) b[i * n + j] += a[i * n + j];
}
KERNEL void sparse_rows(int n, double *y, const double *value, const int *start, const int *column, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++) sum += value[k] * x[column[k]];
    y[i] = sum;
  }
}
KERNEL void packed(int n, double *p, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j <= i; j++) p[i * (i + 1) / 2 + j] = a[i * n + j];
}
KERNEL void eliminate(int n, double a[n][n]) {
#pragma stencil
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) { /* parallel */
      double factor = a[i][k] / (a[k][k] + 100);
      for (int j = k; j < n; j++) a[i][j] -= factor * a[k][j];
    }
}
int main(void) {
  static const int sizes[] = {45, 1, 2, 32};
  for (int k = 0; k < 4; k++) {
    int n = sizes[k], size = n * n, *start = ints(n + 1);
    double *a = doubles(size), *b = doubles(size), *x = doubles(n), *y = doubles(n);
    start[0] = 0;
    for (int i = 0; i < n; i++) start[i + 1] = start[i] + i * 7 % n;
    AFTER(SHOW(lower(n, b, a)), b, size);
    AFTER(symmetrise(n, (void *)b), b, size);
    AFTER(transpose(n, a), a, size);
    AFTER(band(n, 3, y, a, x), y, n);
    AFTER(blocked(n, b, a), b, size);
    AFTER(blocked_with_two_tests(n, 7, b, a), b, size);
    AFTER(coastline(n, b, a, indices(n, n)), b, size);
    AFTER(sparse_rows(n, y, a, start, indices(start[n], n), x), y, n);
    AFTER(packed(n, b, a), b, size);
    AFTER(eliminate(n, (void *)a), a, size);
  }
}
