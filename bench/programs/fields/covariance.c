/* The means of a table's columns, and their covariance: sums down the columns, over a triangle. */
#include "../speed.h"
KERNEL void covariance(int n, int m, double data[n][m], double mean[m], double cov[m][m]) {
#pragma stencil
  {
#pragma omp parallel for
    for (int j = 0; j < m; j++) {
      mean[j] = 0;
      for (int i = 0; i < n; i++) mean[j] += data[i][j];
      mean[j] /= n;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) data[i][j] -= mean[j];
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < m; i++)
      for (int j = i; j < m; j++) {
        cov[i][j] = 0;
        for (int k = 0; k < n; k++) cov[i][j] += data[k][i] * data[k][j];
        cov[i][j] /= n - 1;
        cov[j][i] = cov[i][j];
      }
  }
}
int main(void) {
  int n = scaled(600, 3), m = scaled(500, 3);
  double *data = doubles(n * m), *mean = doubles(m), *cov = doubles(m * m);
  TIME(1, covariance(n, m, (void *)data, mean, (void *)cov), cov, m * m);
}
