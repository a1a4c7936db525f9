// Work space that each iteration allocates and frees becomes a local array, if it is small.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#include <vector>
#define SMOOTH                                                                                     \
  for (int j = 0; j < m; j++) work[j] += a[i * m + j];                                             \
  for (int j = 1; j < m; j++) a[i * m + j] = work[j] - 0.5 * work[j - 1];

KERNEL void two_blocks(int n, int m, double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double *work = (double *)calloc(m, sizeof *work), *turned = (double *)malloc(m * sizeof *turned);
    if (!work || !turned) perror("malloc"), exit(1);
    SMOOTH
    for (int j = 0; j < m; j++) turned[m - 1 - j] = work[j];
    free(work);
    for (int j = 0; j < m; j++) a[i * m + j] -= 0.1 * turned[j];
    free(turned);
  }
}
KERNEL void own_vector(int n, int m, double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    std::vector<double> work(m), weights(m, 0.25);
    SMOOTH
    a[i * m] *= weights[m / 2];
  }
}
KERNEL void each_point(int n, int m, int size, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < m - size; j++) {
      double *window = new double[size];
      for (int k = 0; k < size; k++) window[k] = a[i * m + j + k];
      b[i * m + j] = window[j % size];
      delete[] window;
    }
}
KERNEL void fixed(int n, double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    const int m = 50;
    double *work = (double *)calloc(m, sizeof *work);
    SMOOTH
    free(work);
  }
}
KERNEL void large(int n, int m, double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: the allocation on line 51 may be */
    double *work = (double *)calloc(m, sizeof *work);
    SMOOTH
    free(work);
  }
}
KERNEL void empty(int n, int m, double *a, double *b) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: the allocation on line .* may be empty */
    std::vector<double> work(m);
    SMOOTH
    b[i] += 1;
  }
}
KERNEL void kept(int n, int m, double **rows) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    free(rows[i]);
    rows[i] = (double *)malloc(m * sizeof **rows);
    for (int j = 0; j < m; j++) rows[i][j] = i + j; /* parallel */
  }
}
int main() {
  int n = opaque(6000), m = opaque(500);
  double *a = doubles(n * m), *b = doubles(n * m), *rows[3] = {};
  AFTER(two_blocks(n, m, a), a, n * m);
  AFTER(own_vector(n, m, a), a, n * m);
  AFTER(each_point(2, 200000, opaque(9), b, a), b, n * m);
  AFTER(fixed(n, a), a, n * 50);
  AFTER(large(1, 2200000, a), a, n * m);
  AFTER(empty(n, opaque(0), a, b), b, n);
  AFTER(kept(3, m, rows), rows[2], m);
}
