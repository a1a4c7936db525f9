/* The lower sweep of SSOR, plane by plane: each point solves a 5 x 5 system after its neighbours. */
#include "../speed.h"
typedef double Block[5][5];
KERNEL void sweep(int n, int k, double omega, double v[n][n][n][5], Block a[n][n], Block b[n][n], Block c[n][n], Block d[n][n]) {
#pragma stencil
#pragma omp parallel for ordered(1) schedule(static, 1)
  for (int j = 1; j < n - 1; j++) {
#pragma omp ordered depend(sink : j - 1)
    for (int i = 1; i < n - 1; i++) {
      double t[5][5], r[5];
      for (int m = 0; m < 5; m++) {
        r[m] = v[k][j][i][m];
        for (int l = 0; l < 5; l++) {
          r[m] -= omega * (a[j][i][m][l] * v[k - 1][j][i][l] + b[j][i][m][l] * v[k][j - 1][i][l] + c[j][i][m][l] * v[k][j][i - 1][l]);
          t[m][l] = d[j][i][m][l];
        }
      }
      for (int p = 0; p < 4; p++) {
        double inverse = 1 / t[p][p];
        for (int m = p + 1; m < 5; m++) {
          double factor = inverse * t[m][p];
          for (int l = p + 1; l < 5; l++) t[m][l] -= factor * t[p][l];
          r[m] -= factor * r[p];
        }
      }
      for (int m = 4; m >= 0; m--) {
        for (int l = m + 1; l < 5; l++) r[m] -= t[m][l] * v[k][j][i][l];
        v[k][j][i][m] = r[m] / t[m][m];
      }
    }
#pragma omp ordered depend(source)
  }
}
int main(void) {
  int n = scaled(64, 3), size = 25 * n * n;
  double *v = doubles(5 * n * n * n), *a = doubles(size), *b = doubles(size), *c = doubles(size), *d = doubles(size);
  for (int i = 0; i < size; i++) d[i] = (i % 25 % 6 == 0) + 0.02 * d[i];
  TIME(3 * (n - 2), sweep(n, 1 + round % (n - 2), 0.01, (void *)v, (void *)a, (void *)b, (void *)c, (void *)d), v, 5 * n * n * n);
}
