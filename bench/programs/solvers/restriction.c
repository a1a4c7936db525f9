/* The residual and the interpolation of a multigrid cycle, each with work lines along a row. */
#include "../speed.h"
enum { LONGEST = 600 };
KERNEL void residual(int n, double u[n][n][n], double v[n][n][n], double r[n][n][n], const double a[4]) {
  double faces[LONGEST], edges[LONGEST];
#pragma stencil
#pragma omp parallel for private(faces, edges)
  for (int k = 1; k < n - 1; k++)
    for (int j = 1; j < n - 1; j++) {
      for (int i = 0; i < n; i++) {
        faces[i] = u[k][j - 1][i] + u[k][j + 1][i] + u[k - 1][j][i] + u[k + 1][j][i];
        edges[i] = u[k - 1][j - 1][i] + u[k - 1][j + 1][i] + u[k + 1][j - 1][i] + u[k + 1][j + 1][i];
      }
      for (int i = 1; i < n - 1; i++)
        r[k][j][i] = v[k][j][i] - a[0] * u[k][j][i] - a[2] * (edges[i] + faces[i - 1] + faces[i + 1]) - a[3] * (edges[i - 1] + edges[i + 1]);
    }
}
KERNEL void interpolate(int m, int n, double z[m][m][m], double u[n][n][n]) {
  double across[LONGEST], up[LONGEST];
#pragma stencil
#pragma omp parallel for private(across, up)
  for (int k = 0; k < m - 1; k++)
    for (int j = 0; j < m - 1; j++) {
      for (int i = 0; i < m; i++) across[i] = z[k][j + 1][i] + z[k][j][i], up[i] = z[k + 1][j][i] + z[k][j][i];
      for (int i = 0; i < m - 1; i++) u[2 * k][2 * j][2 * i] += z[k][j][i], u[2 * k][2 * j][2 * i + 1] += 0.5 * (z[k][j][i + 1] + z[k][j][i]);
      for (int i = 0; i < m - 1; i++) u[2 * k][2 * j + 1][2 * i] += 0.5 * across[i], u[2 * k][2 * j + 1][2 * i + 1] += 0.25 * (across[i] + across[i + 1]);
      for (int i = 0; i < m - 1; i++) u[2 * k + 1][2 * j][2 * i] += 0.5 * up[i], u[2 * k + 1][2 * j][2 * i + 1] += 0.25 * (up[i] + up[i + 1]);
    }
}
int main(void) {
  int m = scaled(34, 3), n = 2 * m - 2;
  void *u = doubles(n * n * n), *v = doubles(n * n * n), *z = doubles(m * m * m);
  double *r = doubles(n * n * n), a[4] = {-2.7, 0, 0.17, 0.08};
  TIME(120, (interpolate(m, n, z, u), residual(n, u, v, (void *)r, a)), r, n * n * n);
}
