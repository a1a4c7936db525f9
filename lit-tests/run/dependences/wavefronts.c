// In-place sweeps in two and three dimensions, forward and backward, with residuals.
// RUN: %{compare} %s --targets spirv --tolerance 1e-11
#include "../Inputs/case.h"

KERNEL double sor_flat(int n, int m, double omega, double *u, const double *f) {
  double norm = 0, r;
  int i, j;
#pragma stencil reduction(+ : norm)
  for (i = 1; i < n - 1; i++) /* threads */
    for (j = 1; j < m - 1; j++) {
      r = u[(i - 1) * m + j] + u[(i + 1) * m + j] + u[i * m + j - 1] + u[i * m + j + 1] - 4 * u[i * m + j] - f[i * m + j];
      u[i * m + j] += omega * r / 4;
      norm += r * r;
    }
  return norm;
}
KERNEL double sor_row_table(int n, int m, double **u) {
  double change = 0, old;
  int i, j;
#pragma stencil
  for (i = 1; i <= n - 2; i++) /* threads */
    for (j = 1; j <= m - 2; j++) {
      old = u[i][j];
      u[i][j] = 0.3 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) - 0.2 * old;
      if (fabs(u[i][j] - old) > change) change = fabs(u[i][j] - old);
    }
  return change;
}
KERNEL void row_pointers(int n, int m, int sweeps, double **g) {
#pragma stencil
  for (int p = 0; p < sweeps; p++)
    for (int i = 1; i < n - 1; i++) { /* threads */
      double *here = g[i], *above = g[i - 1], *below = g[i + 1];
      for (int j = 1; j < m - 1; j++) here[j] = 0.25 * (above[j] + below[j] + here[j - 1] + here[j + 1]);
    }
}
KERNEL void backward_nine_points(int n, int m, double u[n][m]) {
#pragma stencil
  for (int i = n - 2; i > 0; i--) /* threads */
    for (int j = m - 2; j > 0; j--)
      u[i][j] = (u[i - 1][j - 1] + u[i - 1][j] + u[i - 1][j + 1] + u[i][j - 1] + u[i][j + 1] +
                 u[i + 1][j - 1] + u[i + 1][j] + u[i + 1][j + 1]) / 8;
}
KERNEL void columns_first(int n, int m, double *u) {
#pragma stencil
  for (int j = 2; j < m - 2; j++) /* threads */
    for (int i = 2; i < n - 2; i++)
      u[i * m + j] = 0.3 * (u[(i + 2) * m + j - 1] + u[(i - 2) * m + j] + u[(i - 1) * m + j + 2]);
}
KERNEL void summed_area(int n, int m, unsigned *sum, const uint8_t *image) {
#pragma stencil
  for (int y = 0; y < n; y++) /* threads */
    for (int x = 0; x < m; x++)
      sum[y * m + x] = image[y * m + x] + (x ? sum[y * m + x - 1] : 0) + (y ? sum[(y - 1) * m + x] : 0) -
                       (x && y ? sum[(y - 1) * m + x - 1] : 0);
}
KERNEL void chamfer(int n, int m, int *d) {
#pragma stencil
  for (int y = 1; y < n; y++) /* threads */
    for (int x = 1; x < m - 1; x++) {
      int *p = d + y * m + x;
      if (p[-1] + 3 < *p) *p = p[-1] + 3;
      if (p[-m] + 3 < *p) *p = p[-m] + 3;
      if (p[1 - m] + 4 < *p) *p = p[1 - m] + 4;
    }
}
KERNEL void error_diffusion(int n, int m, int *level) {
#pragma stencil
  for (int y = 0; y < n - 1; y++) /* threads */
    for (int x = 1; x < m - 1; x++) {
      int out = level[y * m + x] > 500 ? 1000 : 0, error = level[y * m + x] - out;
      level[y * m + x] = out;
      level[y * m + x + 1] += error * 7 / 16;
      level[(y + 1) * m + x - 1] += error * 3 / 16;
      level[(y + 1) * m + x] += error * 5 / 16;
      level[(y + 1) * m + x + 1] += error / 16;
    }
}
KERNEL double cube_flat(int nz, int ny, int nx, double *u) {
  double worst = 0;
#pragma stencil
  for (int k = 1; k < nz - 1; k++) /* threads */
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++) {
        int c = (k * ny + j) * nx + i;
        double v = (u[c - 1] + u[c + 1] + u[c - nx] + u[c + nx] + u[c - nx * ny] + u[c + nx * ny]) / 6;
        worst = fmax(worst, fabs(v - u[c]));
        u[c] = v;
      }
  return worst;
}
KERNEL void cube_with_corners(int nz, int ny, int nx, double u[nz][ny][nx]) {
#pragma stencil
  for (int k = 1; k < nz - 1; k++) /* threads */
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++)
        u[k][j][i] = (u[k - 1][j + 1][i + 1] + u[k + 1][j - 1][i - 1] + u[k][j - 1][i + 1] + u[k][j][i - 1]) / 4;
}
KERNEL void cube_of_tables(int nz, int ny, int nx, double ***u) {
#pragma stencil
  for (int k = 1; k < nz - 1; k++) /* threads */
    for (int j = 1; j < ny - 1; j++)
      for (int i = 1; i < nx - 1; i++)
        u[k][j][i] = (u[k - 1][j][i] + u[k + 1][j][i] + u[k][j - 1][i] + u[k][j + 1][i] +
                      u[k][j][i - 1] + u[k][j][i + 1]) / 6;
}
int main(void) {
  static const int sizes[][3] = {{301, 533, 19}, {3, 3, 3}, {5, 900, 4}, {700, 6, 40}};
  for (int k = 0; k < 4; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m, *d = ints(size);
    int nz = sizes[k][2], ny = n < nz * 3 ? 3 : n / nz;
    double *u = doubles(size), **rows = rows_of(u, n, m), *cube = doubles(nz * ny * m);
    double **lines = rows_of(cube, nz * ny, m), **planes[40];
    for (int z = 0; z < nz; z++) planes[z] = lines + z * ny;
    AFTER(about(sor_flat(n, m, 1.6, u, doubles(size))), u, size);
    AFTER(SHOW(sor_row_table(n, m, rows)), u, size);
    AFTER(row_pointers(n, m, 2, rows), u, size);
    AFTER(backward_nine_points(n, m, (void *)u), u, size);
    AFTER(columns_first(n, m, u), u, size);
    AFTER(error_diffusion(n, m, d), d, size);
    AFTER(chamfer(n, m, d), d, size);
    AFTER(summed_area(n, m, (unsigned *)d, bytes(size)), d, size);
    AFTER(SHOW(cube_flat(nz, ny, m, cube)), cube, nz * ny * m);
    AFTER(cube_with_corners(nz, ny, m, (void *)cube), cube, nz * ny * m);
    AFTER(cube_of_tables(nz, ny, m, planes), cube, nz * ny * m);
  }
}
