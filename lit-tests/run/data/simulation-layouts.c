// Staggered grids, absorbing layers, ghost zones and work arrays as simulation codes keep them.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define IDX(i, j, k) ((((i) + ghost) * (ny + 2 * ghost) + (j) + ghost) * (nz + 2 * ghost) + (k) + ghost)

KERNEL void staggered(int n, int m, double *u, double *v, const double *p) {
#pragma stencil
  for (int i = 0; i <= n; i++) /* parallel */
    for (int j = 0; j <= m; j++) {
      if (i < n && j > 0 && j < m) u[i * (m + 1) + j] -= p[i * m + j] - p[i * m + j - 1];
      if (j < m && i > 0 && i < n) v[i * m + j] -= p[i * m + j] - p[(i - 1) * m + j];
    }
}
KERNEL void absorbing_layers(int n, int m, int width, double **v, double **psi, const double *damp) {
  int i, j, h;
#pragma stencil
  for (i = 0; i < n; i++) /* parallel */
    for (j = 0; j < m; j++) {
      if (j < width) v[i][j] += psi[i][j] = damp[j] * psi[i][j] + v[i][j];
      if (j >= m - width) {
        h = j - m + 2 * width;
        v[i][j] += psi[i][h] = damp[h] * psi[i][h] + v[i][j];
      }
    }
}
KERNEL void ghost_zones(int nx, int ny, int nz, int ghost, double *out, const double *in, const double *c) {
#pragma stencil
  for (int i = 0; i < nx; i++) /* parallel */
    for (int j = 0; j < ny; j++)
      for (int k = 0; k < nz; k++) {
        double sum = 0;
        for (int r = 1; r <= ghost; r++)
          sum += c[r - 1] * (in[IDX(i + r, j, k)] - in[IDX(i, j - r, k)] + in[IDX(i, j, k + r)]);
        out[IDX(i, j, k)] = sum;
      }
}
KERNEL void pack_a_face(int nx, int ny, int nz, int ghost, double *buffer, const double *in) {
  int count = 0;
#pragma stencil
  for (int i = 0; i < nx; i++) /* parallel */
    for (int j = 0; j < ghost; j++)
      for (int k = 0; k < nz; k++) buffer[count++] = in[IDX(i, j, k)];
}
KERNEL void along_any_axis(int n, int m, int axis, double *out, const double *in) {
  const int stride[2] = {m, 1};
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) out[i * m + j] = in[i * m + j + stride[axis]] - in[i * m + j - stride[axis]];
}
KERNEL void neighbours_by_test(int n, int m, double out[n][m], double in[n][m]) {
  int i, j, ip, jm;
#pragma stencil
  for (i = 0; i < n; i++) { /* parallel */
    ip = i + 1;
    if (ip == n) ip = 0;
    for (j = 0, jm = m - 1; j < m; jm = j++) out[i][j] = in[ip][j] - in[i][jm];
  }
}
KERNEL void fluxes_to_both_cells(int n, int m, double *change, const double *q) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 1; j < m; j++) {
      double flux = q[i * m + j] - q[i * m + j - 1];
      change[i * m + j] -= flux, change[i * m + j - 1] += flux;
    }
}
KERNEL void wet_levels(int n, int m, double *t, const int *bottom) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int k = 1; k < m && k <= bottom[i]; k++)
      if (t[k * n + i] > t[(k - 1) * n + i]) t[k * n + i] = t[(k - 1) * n + i] = (t[k * n + i] + t[(k - 1) * n + i]) / 2;
}
KERNEL void small_matrix_per_cell(int cells, double *x, const double *a) {
  double lu[3][3], f;
  int c, i, j, k;
#pragma stencil
  for (c = 0; c < cells; c++) { /* parallel */
    for (i = 0; i < 3; i++)
      for (j = 0; j < 3; j++) lu[i][j] = a[c * 3 + i] + 4 * (i == j);
    for (k = 0; k < 2; k++)
      for (i = k + 1; i < 3; i++) {
        f = lu[i][k] / lu[k][k];
        for (j = k; j < 3; j++) lu[i][j] -= f * lu[k][j];
        x[c * 3 + i] -= f * x[c * 3 + k];
      }
  }
}
KERNEL void fixed_point_per_cell(int n, double *t, const double *e) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int it = 0; it < 20; it++) {
      double next = e[i] / (1 + t[i] * t[i]);
      if (fabs(next - t[i]) < 1e-3) break;
      t[i] = next;
    }
}
KERNEL void matrix_product(int n, int m, double *c, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int k = 0; k < m; k++) {
      if (a[i * m + k] < 0.6) continue;
      for (int j = 0; j < n; j++) c[i * n + j] += a[i * m + k] * a[j * m + k];
    }
}
KERNEL void coordinate_by_addition(int n, int m, double *u) {
  double x;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    x = -1;
    for (int j = 0; j < m; j++, x += 0.1) u[i * m + j] += x * i;
  }
}
int main(void) {
  for (int k = 0; k < 2; k++) {
    int n = opaque(k ? 4 : 29), m = opaque(k ? 6 : 50), size = n * m, ghost = 2 + k;
    int box = (5 + 2 * ghost) * (n + 2 * ghost) * (m + 2 * ghost);
    double *a = doubles(size), *b = doubles(size), *u = doubles(size + n), *v = doubles(size + m);
    double *psi = doubles(6 * n), *in = doubles(box), *out = doubles(box);
    AFTER(staggered(n, m, u, v, a), u, size + n), DIGEST(v, size + m);
    AFTER(absorbing_layers(n, m, 3, rows_of(b, n, m), rows_of(psi, n, 6), doubles(6)), b, size), DIGEST(psi, 6 * n);
    AFTER(ghost_zones(5, n, m, ghost, out, in, doubles(ghost)), out, box);
    AFTER(pack_a_face(5, n, m, ghost, out, in), out, box);
    AFTER(along_any_axis(n, m, k, b, a), b, size);
    AFTER(neighbours_by_test(n, m, (void *)b, (void *)a), b, size);
    AFTER(fluxes_to_both_cells(n, m, b, a), b, size);
    AFTER(wet_levels(n, m, b, indices(n, m + 5)), b, size);
    AFTER(small_matrix_per_cell(size / 3, b, a), b, size);
    AFTER(fixed_point_per_cell(size, b, a), b, size);
    AFTER(matrix_product(n, m, b, a), b, size);
    AFTER(coordinate_by_addition(n, m, b), b, size);
  }
}
