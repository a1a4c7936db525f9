// Rows of a wavefront run together, some columns apart, whatever its size, its skew and its results.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"

#define EACH for (int i = 2; i < n - 2; i++) for (int j = 3; j < m - 3; j++)
#define AT(di, dj) p[(i + di) * m + j + dj]
#define MEAN (AT(-1, 0) + AT(1, 0) + AT(0, -1) + AT(0, 1)) / 4

KERNEL void plain(int n, int m, double *p) {
#pragma stencil
  EACH AT(0, 0) = MEAN; /* threads */
}
KERNEL void skewed(int n, int m, double *p) {
#pragma stencil
  EACH if (AT(0, 0) > 0.1) AT(0, 0) = (MEAN + AT(-1, 3) + AT(2, -3)) / 3; /* threads */
}
KERNEL double summed(int n, int m, double *p) {
  double sum = 0.3, squares = 0;
#pragma stencil
  EACH { double d = MEAN - AT(0, 0); AT(0, 0) += d, sum += d, squares += d * d; } /* threads */
  return sum + squares;
}
KERNEL double located(int n, int m, double *p) {
  double most = 0;
  int where = -1, count = 0;
#pragma stencil
  EACH { /* threads */
    double d = floor(8 * fabs(MEAN - AT(0, 0)));
    AT(0, 0) = MEAN, count += d > 1;
    if (d > most) most = d, where = i * m + j;
  }
  return most + 10.0 * where + 1e8 * count;
}

int main(void) {
  static const int sizes[][2] = {{5, 7}, {8, 9}, {9, 14}, {11, 40}, {40, 11}, {37, 333}, {300, 517}};
  for (int k = 0; k < 7; k++) {
    int n = opaque(sizes[k][0]), m = opaque(sizes[k][1]);
    double *p = doubles(n * m);
    SHOW(located(n, m, p)), SHOW(summed(n, m, p));
    AFTER(skewed(n, m, p), p, n * m);
    AFTER(plain(n, m, p), p, n * m);
  }
}
