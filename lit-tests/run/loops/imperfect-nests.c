// Edge code around inner loops, break and continue, flattened loops and deep nests.
// RUN: %{compare} %s
#include "../Inputs/case.h"

KERNEL void with_edges(int n, int m, float *b, const float *a) {
  int i, j;
#pragma stencil
  for (i = 0; i < n; i++) { /* parallel */
    b[i * m] = a[i * m + 1] - a[i * m];
    for (j = 1; j < m - 1; j++) b[i * m + j] = 0.5f * (a[i * m + j + 1] - a[i * m + j - 1]);
    b[i * m + j] = a[i * m + j] - a[i * m + j - 1];
  }
}
KERNEL void ghost_cells(int n, int m, float u[n][m]) {
#pragma stencil
  {
    for (int i = 1; i < n - 1; i++) u[i][0] = u[i][m - 2], u[i][m - 1] = u[i][1]; /* parallel */
    for (int j = 0; j < m; j++) u[0][j] = u[n - 2][j], u[n - 1][j] = u[1][j]; /* parallel */
  }
}
KERNEL int first_above(int n, int m, int *level, const float *a) {
  int i, j = -1;
#pragma stencil
  for (i = 0; i < n; i++) { /* parallel */
    for (j = 0; j < m; j++)
      if (a[i * m + j] > 1.45f) break;
    level[i] = j;
  }
  return j;
}
KERNEL float skip_rows(int n, int m, float *b, const float *a) {
  float weight = -1;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i * m] < 1) continue;
    weight = 1 / a[i * m];
    for (int j = 0; j < m; j++) {
      if (j == i) continue;
      if (a[i * m + j] > 1.48f) break;
      b[i * m + j] *= weight;
    }
  }
  return weight;
}
KERNEL void escape_time(int n, int m, int *out) {
  int row, col, it;
  double x, y, t;
#pragma stencil
  for (row = 0; row < n; row++) /* parallel */
    for (col = 0; col < m; col++) {
      x = y = 0, it = 0;
      while (x * x + y * y < 4 && it < 50) {
        t = x * x - y * y + 3.0 * col / m - 2;
        y = 2 * x * y + 2.0 * row / n - 1, x = t, it++;
      }
      out[row * m + col] = it;
    }
}
KERNEL void jump_out(int n, int m, int *out, const float *a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) {
      for (int v = -1; v <= 1; v++)
        for (int u = -1; u <= 1; u++)
          if (a[(i + v) * m + j + u] > a[i * m + j]) goto next;
      out[i * m + j] = -1;
    next:;
    }
}
KERNEL void flattened(int n, int m, float *b, const float *a) {
#pragma stencil
  for (int p = 0; p < (n - 2) * (m - 2); p++) { /* parallel */
    int i = 1 + p / (m - 2), j = 1 + p % (m - 2);
    b[i * m + j] = a[(i - 1) * m + j] + a[i * m + j + 1];
  }
}
KERNEL void flattened_by_subtraction(int n, int m, float *b, const float *a) {
#pragma stencil
  for (int p = 0; p < n * m; p++) { /* parallel */
    int i = p / m, j = p - i * m;
    if (i == 0 || j == 0 || i == n - 1 || j == m - 1) continue;
    b[p] = a[p - m] + a[p + m] - a[p - 1] * a[p + 1];
  }
}
KERNEL void rows_by_offset(int n, int m, float *b, const float *a) {
#pragma stencil
  for (int row = m; row < n * m; row += m) /* parallel */
    for (int p = row + 1; p < row + m; p++) b[p] = a[p - m] - a[p - 1];
}
KERNEL void five_deep(int n, float b[n][3][4][n][5], float a[n][3][4][n][5]) {
#pragma stencil
  for (int t = 1; t < n; t++) /* parallel */
    for (int c = 0; c < 3; c++)
      for (int z = 0; z < 3; z++)
        for (int y = 1; y < n; y++)
          for (int x = 0; x < 5; x++) b[t][c][z][y][x] = a[t - 1][2 - c][z + 1][y - 1][x];
}
int main(void) {
  static const int sizes[][2] = {{39, 58}, {3, 3}, {4, 90}};
  for (int k = 0; k < 3; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m, *out = ints(size);
    float *a = floats(size), *b = floats(size), *p = floats(60 * n * n), *q = floats(60 * n * n);
    AFTER(with_edges(n, m, b, a), b, size);
    AFTER(ghost_cells(n, m, (void *)b), b, size);
    AFTER(SHOW(first_above(n, m, out, a)), out, size);
    AFTER(SHOW(skip_rows(n, m, b, a)), b, size);
    AFTER(escape_time(n, m, out), out, size);
    AFTER(jump_out(n, m, out, a), out, size);
    AFTER(flattened(n, m, b, a), b, size);
    AFTER(flattened_by_subtraction(n, m, b, a), b, size);
    AFTER(rows_by_offset(n, m, b, a), b, size);
    AFTER(five_deep(n, (void *)q, (void *)p), q, 60 * n * n);
  }
}
