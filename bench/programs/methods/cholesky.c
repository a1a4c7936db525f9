/* Factors a symmetric matrix a column at a time, and multiplies the factor by another matrix. */
#include "../speed.h"
KERNEL void factor(int n, double **a, double **b, double **c) {
#pragma stencil
  for (int j = 0; j < n; j++) {
    double d = a[j][j];
    for (int k = 0; k < j; k++) d -= a[j][k] * a[j][k];
    a[j][j] = sqrt(d);
#pragma omp parallel for
    for (int i = j + 1; i < n; i++) {
      double sum = a[i][j];
      for (int k = 0; k < j; k++) sum -= a[i][k] * a[j][k];
      a[i][j] = sum / a[j][j];
    }
  }
#pragma stencil
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < n; i++)
    for (int k = 0; k <= i; k++)
      for (int j = 0; j < n; j++) c[i][j] += a[i][k] * b[k][j];
}
static double **matrix(int n) {
  double **m = malloc(n * sizeof *m);
  for (int i = 0; i < n; i++) m[i] = doubles(n), m[i][i] += 2 * n;
  return m;
}
int main(void) {
  int n = scaled(560, 3);
  double **a = matrix(n), **b = matrix(n), **c = matrix(n);
  TIME(1, factor(n, a, b, c), c[n - 1], n);
}
