// Tables of rows that are ragged, reversed, offset, swapped or made of structs.
// RUN: %{compare} %s
// RUN: %{compare} %s --targets spirv -DADJACENT -O1
#include "../Inputs/case.h"

typedef struct { float x, y; } vector;
typedef struct { int rows, cols; double **at; } matrix;

KERNEL void ragged(int n, const int *length, double **b, double **a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 1; j < length[i]; j++) b[i][j] = a[i][j] - a[i][j - 1];
}
KERNEL void with_ghosts(int n, int m, double **b, double **a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) *(*(b + i) + j) = a[i - 1][j + 1] - a[i + 1][j - 1];
}
KERNEL void transposed(matrix *t, const matrix *a) {
#pragma stencil
  for (int i = 0; i < a->rows; i++) /* parallel */
    for (int j = 0; j < a->cols; j++) t->at[j][i] = a->at[i][j];
}
KERNEL void periodic(int n, int m, double **b, double **a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) b[i][j] = a[(i + n - 1) % n][j] + a[(i + 1) % n][(j + 1) % m];
}
KERNEL void window_of_rows(int n, int m, int r, double **b, double **a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = i - r; k <= i + r; k++)
        if (k >= 0 && k < n) sum += a[k][j];
      b[i][j] = sum;
    }
}
KERNEL void rows_of_structs(int n, int m, vector **g, double **a) {
#pragma stencil
  for (int i = 1; i < n; i++) /* parallel */
    for (int j = 1; j < m; j++) g[i][j].x = a[i][j] - a[i][j - 1], g[i][j].y = a[i][j] - a[i - 1][j];
}
KERNEL void byte_rows(int n, int m, uint8_t **out, uint8_t **in) {
#pragma stencil
  for (int y = 1; y < n; y++) /* parallel */
    for (int x = 1; x < m; x++) out[y][x] = in[y - 1][x] / 2 + in[y][x - 1] / 2;
}
KERNEL void swap_rows_between_sweeps(int n, int m, double **b, double **a) {
#pragma stencil
  for (int t = 0; t < 4; t++) {
    for (int i = 1; i < n; i++) /* parallel */
      for (int j = 0; j < m; j++) b[i][j] += a[i - 1][j] / 2;
    double *row = a[t % n];
    a[t % n] = b[n - 1], b[n - 1] = row;
  }
}
KERNEL void species(int kinds, int n, int m, double ***c, double **total) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < m; j++)
      for (int s = 0; s < kinds; s++) c[s][i][j] /= total[i][j] + 9;
}
KERNEL void missing_rows(int n, int m, double **b) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (b[i])
      for (int j = 0; j < m; j++) b[i][j] *= 0.5;
}
static double **separate(int n, int m) {
  double **rows = allocate(n * sizeof *rows);
  for (int i = 0; i < n; i++) rows[i] = memcpy(malloc((m + i % 3 * 4) * sizeof **rows), doubles(m), m * sizeof **rows);
  return rows;
}
static void print(const char *name, double **rows, int n, int m) {
  for (int i = 0; i < n; i++) if (rows[i]) digest(name, rows[i], m * sizeof **rows);
}
int main(void) {
  for (int k = 0; k < 3; k++) {
    int n = opaque(23), m = opaque(38 + k), *length = indices(n, m);
    double **a = k ? rows_of(doubles(n * m), n, m) : separate(n, m), **b = k ? rows_of(doubles(n * m), n, m) : separate(n, m);
    double *p[23], *q[23], **c[2] = {b, separate(n, m)};
    vector *field = (vector *)floats(2 * n * m), *g[23];
    uint8_t *image = bytes(2 * n * m), *in[23], *out[23];
    for (int i = 0; k == 2 && i < n; i++) a[i] = doubles(m);
    for (int i = 0; i < n; i++) {
      p[i] = a[i] + 1, q[i] = b[n - 1 - i] + 1, g[i] = field + i * m;
      in[i] = image + 2 * i * m, out[i] = in[i] + m;
    }
    matrix from = {n, m, a}, to = {m, n, separate(m, n)};
    ragged(n, length, b, a), print("ragged", b, n, m);
    with_ghosts(n - 2, m - 2, q + 1, p + 1), print("ghosts", b, n, m);
    transposed(&to, &from), print("transposed", to.at, m, n);
    periodic(n, m, b, a), print("periodic", b, n, m);
    window_of_rows(n, m, 2 + k, b, a), print("window", b, n, m);
    AFTER(rows_of_structs(n, m, g, a), field, n * m);
    AFTER(byte_rows(n, m, out, in), image, 2 * n * m);
    species(2, n, m, c, a), print("species", c[0], n, m), print("species", c[1], n, m);
    swap_rows_between_sweeps(n, m, b, a), print("swap", b, n, m), print("swap", a, n, m);
    b[0] = b[7] = NULL, missing_rows(n, m, b), print("missing", b, n, m);
  }
}
