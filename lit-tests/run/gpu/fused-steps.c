// Runs of one kernel between two buffers, whose borders differ, for every number of steps that
// leaves another remainder. The grids are wider than a group and longer than its march.
// RUN: %{compare} %s --targets spirv,nvptx
#include "../Inputs/case.h"
#define SWAP(a, b) do { __typeof__(a) was = a; a = b; b = was; } while (0)
#define AT(p, i, j) p[(i) * m + (j)]

KERNEL void star(int n, int m, double *u, double *v, const double *f, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 1; j < m - 1; j++)
        AT(v, i, j) = 0.25 * (AT(u, i - 1, j) + AT(u, i + 1, j) + AT(u, i, j - 1) + AT(u, i, j + 1)) + AT(f, i, j);
    SWAP(u, v);
  }
}
KERNEL void box_by_parity(int n, int m, float u[2][n][m], int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++)
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 1; j < m - 1; j++)
        u[(t + 1) % 2][i][j] = 0.3f * (u[t % 2][i - 1][j - 1] + u[t % 2][i + 1][j + 1]) + 0.4f * u[t % 2][i + 1][j];
}
// Backwards, upwind, and with a division that would trap on a value from outside the cone.
KERNEL void lopsided(int n, int m, short *u, short *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = n - 1; i >= 2; i--) /* fused */
      for (int j = 0; j < m - 3; j++)
        AT(v, i, j) = (short)(1 + (AT(u, i - 2, j) + 3000 / AT(u, i - 1, j + 3) + i) % 97);
    SWAP(u, v);
  }
}
KERNEL void by_rows(int n, int m, double **u, double **v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 1; j < m - 1; j++) v[i][j] = 0.5 * u[i][j] + 0.25 * (u[i - 1][j] + u[i + 1][j + 1]);
    SWAP(u, v);
  }
}
KERNEL void keeps_its_border(int n, int m, float *u, float *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) /* fused */
      for (int j = 0; j < m; j++)
        if (i == 0 || j == 0 || i == n - 1 || j == m - 1) AT(v, i, j) = AT(u, i, j);
        else AT(v, i, j) = (AT(u, i - 1, j) + AT(u, i, j + 1) + AT(u, i + 1, j) + AT(u, i, j - 1)) / 4;
    SWAP(u, v);
  }
}
static unsigned halves[2][12][40] = {{{1, 2, 3}, {4, 5}}, {{6}}};
KERNEL void in_a_variable(void) {
#pragma stencil
  for (int t = 0; t < 8; t++)
    for (int i = 1; i < 11; i++) /* fused */
      for (int j = 1; j < 39; j++)
        halves[1 - t % 2][i][j] = halves[t % 2][i - 1][j] + 3 * halves[t % 2][i + 1][j] + (halves[t % 2][i][j - 1] ^ halves[t % 2][i][j + 1]);
}
int main(void) {
  AFTER(in_a_variable(), halves, 2);
  int n = opaque(70), m = opaque(261), size = n * m;
  double *u = doubles(size), *v = doubles(size), *f = doubles(size);
  for (int steps = 1; steps <= 17; steps++) star(n, m, u, v, f, steps), DIGEST(u, size), DIGEST(v, size);
  for (int side = 3; side < 6; side++) star(side, 8 - side, u, v, f, 12), DIGEST(u, size), DIGEST(v, size);
  float *pair = floats(2 * size);
  AFTER(box_by_parity(n, m, (void *)pair, 13), pair, 2 * size);
  AFTER(keeps_its_border(n, m, pair, pair + size, 12), pair, 2 * size);
  short *s = shorts(2 * size);
  for (int i = 0; i < 2 * size; i++) s[i] = (short)(abs(s[i]) + 1);
  AFTER(lopsided(n, m, s, s + size, 11), s, 2 * size);
  // The rows of the two grids take turns in one block.
  AFTER(by_rows(n / 2, m, rows_of(u, n / 2, 2 * m), rows_of(u + m, n / 2, 2 * m), 14), u, size);
}
