// Sweeps are tiled however the grid is laid out and walked.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
enum { STEPS = 16, N = 72, M = 60 };
struct cell { double h, u; float bed; };
struct fields { int n, m; double *now, *next; };
double grid[2][N][M];
int t, i, j;

KERNEL void global_counters(void) {
#pragma stencil
  for (t = 0; t < STEPS; t++)
    for (i = 1; i < N - 1; i++) /* tiled */
      for (j = 1; j < M; j++) grid[(t + 1) % 2][i][j] = 0.5 * (grid[t % 2][i - 1][j] + grid[t % 2][i + 1][j - 1]);
}
KERNEL void flat_copy_back(struct fields *f) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = f->n - 2; i > 0; i--) /* tiled */
      for (int j = f->m - 1; j > 0; j--) f->next[i * f->m + j] = 0.5 * (f->now[(i - 1) * f->m + j] + f->now[(i + 1) * f->m + j - 1]);
    for (int k = 0; k < f->n * f->m; k++) f->now[k] = f->next[k]; /* tiled */
  }
}
// One function for each table, so that each has a row in the report.
#define TABLE(name) \
  KERNEL void name(int n, int m, double **b, double **a) { \
    _Pragma("stencil") for (int t = 0; t < STEPS; t++) { \
      for (int i = 1; i < n - 1; i++) \
        for (int j = 1; j < m; j++) b[i][j] = 0.5 * (a[i - 1][j] + a[i + 1][j - 1]); \
      double **was = a; \
      a = b, b = was; \
    } \
  }
TABLE(even_rows) /* tiled threads */
TABLE(interleaved_rows) /* tiled threads */
TABLE(descending_rows) /* tiled threads */
TABLE(shuffled_rows) /* threads */
KERNEL void cells(int n, int m, struct cell c[n][m]) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 1; i < n; i++) /* tiled */
      for (int j = 0; j < m; j++) c[i][j].u -= 0.1 * (c[i][j].h - c[i - 1][j].h) * c[i][j].bed;
    for (int i = 0; i < n - 1; i++) /* tiled */
      for (int j = 0; j < m; j++) c[i][j].h -= 0.1 * (c[i + 1][j].u - c[i][j].u);
  }
}
KERNEL void populations(int n, int m, double (*g)[n][m], double (*f)[n][m]) {
  static const int down[5] = {0, 1, 0, -1, 0}, across[5] = {0, 0, 1, 0, -1};
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 1; j < m - 1; j++)
        for (int q = 0; q < 5; q++) g[q][i][j] = f[q][i - down[q]][j - across[q]];
    for (int q = 0; q < 5; q++) /* tiled */
      for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) f[q][i][j] = 0.9 * g[q][i][j] + 0.1 * g[0][i][j];
  }
}
KERNEL void red_black(int n, int m, double u[n][m]) {
#pragma stencil
  for (int t = 0; t < 2 * STEPS; t++)
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 1 + (i + t) % 2; j < m - 1; j += 2) u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
}
KERNEL void cube(int n, float u[2][n][n][n]) {
#pragma stencil
  for (int t = 0; t < STEPS; t++)
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n; k++) u[~t & 1][i][j][k] = 0.5f * (u[t & 1][i - 1][j + 1][k] + u[t & 1][i + 1][j - 1][k - 1]);
}
int main(void) {
  int n = opaque(N), m = opaque(M), size = n * m;
  double *u = doubles(10 * size), **a = rows_of(u, n, m), **b = rows_of(u + size, n, m);
  memcpy(grid, u, sizeof grid);
  AFTER(global_counters(), grid, 2), printf("%d %d %d\n", t, i, j);
  AFTER(flat_copy_back(&(struct fields){n, m, u, u + size}), u, 2 * size);
  AFTER(even_rows(n, m, b, a), u, 2 * size);
  for (int i = 0; i < n; i++) a[i] = u + 2 * i * m, b[i] = a[i] + m;
  AFTER(interleaved_rows(n, m, b, a), u, 2 * size);
  for (int i = 0; i < n; i++) a[i] = u + (n - 1 - i) * m, b[i] = a[i] + size;
  AFTER(descending_rows(n, m, b, a), u, 2 * size);
  for (int i = 0; i < n; i++) a[i] = u + i * 29 % n * m, b[i] = u + size + i * 17 % n * m;
  AFTER(shuffled_rows(n, m, b, a), u, 2 * size);
  AFTER(populations(n, m, (void *)u, (void *)(u + 5 * size)), u, 10 * size);
  AFTER(red_black(n, m, (void *)u), u, size);
  struct cell *c = calloc(size, sizeof *c);
  for (int k = 0; k < size; k++) c[k].h = noise(), c[k].bed = noise();
  AFTER(cells(n, m, (void *)c), c, size);
  float *block = floats(2 * 42 * 42 * 42);
  AFTER(cube(opaque(42), (void *)block), block, 2 * 42 * 42 * 42);
}
