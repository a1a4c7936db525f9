// Recurrences along lines, with their work arrays on the stack, on the heap and static.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

KERNEL void thomas_on_the_stack(int n, int m, double **x) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    double gam[128], bet = 4;
    x[i][0] /= bet;
    for (int j = 1; j < m; j++) {
      gam[j] = -1 / bet;
      bet = 4 + gam[j];
      x[i][j] = (x[i][j] + x[i][j - 1]) / bet;
    }
    for (int j = m - 2; j >= 0; j--) x[i][j] -= gam[j + 1] * x[i][j + 1];
  }
}
KERNEL void thomas_with_work_arrays(int n, int m, double *x, double *c, double *d) {
  int i, j;
#pragma stencil
  for (j = 0; j < m; j++) { /* threads */
    c[0] = -0.25, d[0] = x[j] / 4;
    for (i = 1; i < n; i++) {
      c[i] = -1 / (4 + c[i - 1]);
      d[i] = -(x[i * m + j] + d[i - 1]) * c[i];
    }
    x[(n - 1) * m + j] = d[n - 1];
    for (i = n - 2; i >= 0; i--) x[i * m + j] = d[i] - c[i] * x[(i + 1) * m + j];
  }
}
static double flux[129];
KERNEL void static_flux_row(int n, int m, double *q) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    for (int j = 1; j < m; j++) flux[j] = 0.1 * (q[i * m + j] - q[i * m + j - 1]);
    for (int j = 1; j < m - 1; j++) q[i * m + j] += flux[j + 1] - flux[j];
  }
}
KERNEL void row_of_run_time_length(int n, int m, double *q) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double line[m];
    for (int j = 0; j < m; j++) line[j] = q[i * m + j];
    for (int j = 1; j < m - 1; j++) q[i * m + j] = (line[j - 1] + line[j + 1]) / 2;
  }
}
KERNEL void row_copied_by_memcpy(int n, int m, double *q, double *line) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    memcpy(line, q + i * m, m * sizeof *q);
    for (int j = 1; j < m - 1; j++) q[i * m + j] = line[j - 1] - line[j + 1];
  }
}
KERNEL void down_the_columns(int n, int m, double x[n][m]) {
#pragma stencil
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++) x[i][j] -= 0.5 * x[i - 1][j]; /* parallel */
}
KERNEL void sliding_box(int n, int m, int r, double *out, const double *in) {
#pragma stencil
  for (int y = 0; y < n; y++) { /* parallel */
    double sum = 0;
    for (int x = 0; x < r; x++) sum += in[y * m + x];
    for (int x = r; x < m; x++) {
      sum += in[y * m + x] - in[y * m + x - r];
      out[y * m + x] = sum / r;
    }
  }
}
KERNEL double rotating_window(int n, int m, double *q) {
  double left = 0, here = 0, right;
#pragma stencil
  for (int y = 0; y < n; y++) { /* parallel */
    left = here = q[y * m];
    for (int x = 0; x < m - 1; x++) {
      right = q[y * m + x + 1];
      q[y * m + x] = (left + 2 * here + right) / 4;
      left = here, here = right;
    }
  }
  return left;
}
KERNEL void hydrostatic(int nz, int ny, int nx, double *p, const double *rho) {
#pragma stencil
  for (int j = 0; j < ny; j++) /* parallel */
    for (int i = 0; i < nx; i++)
      for (int k = nz - 2; k >= 0; k--)
        p[(k * ny + j) * nx + i] = p[((k + 1) * ny + j) * nx + i] + 9.81 * rho[(k * ny + j) * nx + i];
}
KERNEL void row_carried_over(int n, int m, double *q, double *previous) {
#pragma stencil
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) { /* parallel */
      double old = q[i * m + j];
      q[i * m + j] -= previous[j];
      previous[j] = old;
    }
}
KERNEL void scratch_written_in_part(int n, int m, double *q, double *line) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      if (q[i * m + j] > 0.2) line[j] = q[i * m + j];
    for (int j = 1; j < m; j++) q[i * m + j] = line[j - 1];
  }
}
int main(void) {
  static const int sizes[][2] = {{61, 128}, {2, 3}, {90, 5}};
  for (int k = 0; k < 3; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m;
    double *x = doubles(size), *c = doubles(n), *d = doubles(n), *line = doubles(m), *p = doubles(5 * size);
    AFTER(thomas_on_the_stack(n, m, rows_of(x, n, m)), x, size);
    AFTER(thomas_with_work_arrays(n, m, x, c, d), x, size), DIGEST(c, n), DIGEST(d, n);
    AFTER(static_flux_row(n, m, x), x, size), DIGEST(flux, 129);
    AFTER(row_of_run_time_length(n, m, x), x, size);
    AFTER(row_copied_by_memcpy(n, m, x, line), x, size), DIGEST(line, m);
    AFTER(down_the_columns(n, m, (void *)x), x, size);
    AFTER(sliding_box(n, m, 2, x, doubles(size)), x, size);
    AFTER(SHOW(rotating_window(n, m, x)), x, size);
    AFTER(hydrostatic(5, n, m, p, doubles(5 * size)), p, 5 * size);
    AFTER(row_carried_over(n, m, x, line), x, size), DIGEST(line, m);
    AFTER(scratch_written_in_part(n, m, x, line), x, size), DIGEST(line, m);
  }
}
