// The usual ways to visit one colour of a chequerboard in place.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

#define FLAT(i, j) u[(i) * m + (j)]
#define RELAX(U) U(i, j) = 0.25 * (U(i - 1, j) + U(i + 1, j) + U(i, j - 1) + U(i, j + 1))
#define GRID(i, j) u[i][j]

KERNEL void guard_by_remainder(int n, int m, int colour, double *u) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++)
      if ((i + j) % 2 == colour) RELAX(FLAT);
}
KERNEL void guard_by_mask(int n, int m, int colour, double u[n][m]) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < m - 1; j++) {
      if ((i ^ j ^ colour) & 1) continue;
      RELAX(GRID);
    }
}
KERNEL void start_by_mask(int n, int m, double *u) {
  int i, j, colour;
#pragma stencil
  for (colour = 0; colour < 2; colour++)
    for (i = 1; i < n - 1; i++) /* parallel */
      for (j = 1 + ((i + colour) & 1); j < m - 1; j += 2) RELAX(FLAT);
}
KERNEL void start_by_choice(int n, int m, double **u) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = i % 2 ? 1 : 2; j < m - 1; j += 2) RELAX(GRID);
}
KERNEL int start_by_toggle(int n, int m, double **u) {
  int i, j, pass, first = 1, start = 0;
#pragma stencil
  for (pass = 1; pass <= 2; pass++, first = 3 - first) {
    start = first;
    for (i = 1; i < n - 1; i++, start = 3 - start) /* parallel */
      for (j = start; j < m - 1; j += 2) RELAX(GRID);
  }
  return start;
}
KERNEL void start_by_xor(int n, int m, int odd, double *u) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) { /* parallel */
    for (int j = 1 + odd; j < m - 1; j += 2) RELAX(FLAT);
    odd ^= 1;
  }
}
KERNEL void odd_then_even_rows(int n, int m, double *u) {
  int i, j;
#pragma stencil
  {
    for (i = 1; i < n - 1; i += 2) /* parallel */
      for (j = 1; j < m - 1; j += 2) RELAX(FLAT);
    for (i = 2; i < n - 1; i += 2) /* parallel */
      for (j = 2; j < m - 1; j += 2) RELAX(FLAT);
  }
}
KERNEL double with_residual(int n, int m, int colour, double **u) {
  double worst = 0;
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 2 - (i + colour) % 2; j < m - 1; j += 2) {
      double old = u[i][j];
      RELAX(GRID);
      worst = fmax(worst, fabs(u[i][j] - old));
    }
  return worst;
}
KERNEL void in_three_dimensions(int n, int m, int colour, double u[n][n][m]) {
#pragma stencil
  for (int k = 1; k < n - 1; k++) /* parallel */
    for (int j = 1; j < n - 1; j++)
      for (int i = 1 + (j + k + colour) % 2; i < m - 1; i += 2)
        u[k][j][i] = (u[k - 1][j][i] + u[k + 1][j][i] + u[k][j - 1][i] + u[k][j + 1][i] +
                      u[k][j][i - 1] + u[k][j][i + 1]) / 6;
}
KERNEL void corners_share_a_colour(int n, int m, double *u) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + i % 2; j < m - 1; j += 2) FLAT(i, j) += 0.1 * (FLAT(i - 1, j + 1) - FLAT(i + 1, j - 1));
}
int main(void) {
  static const int sizes[][2] = {{34, 41}, {35, 40}, {3, 3}, {4, 4}};
  for (int k = 0; k < 4; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m;
    double *u = doubles(size), **rows = rows_of(u, n, m), *cube = doubles(n * size);
    AFTER(guard_by_remainder(n, m, k % 2, u), u, size);
    AFTER(guard_by_mask(n, m, k % 2, (void *)u), u, size);
    AFTER(start_by_mask(n, m, u), u, size);
    AFTER(start_by_choice(n, m, rows), u, size);
    AFTER(SHOW(start_by_toggle(n, m, rows)), u, size);
    AFTER(start_by_xor(n, m, k % 2, u), u, size);
    AFTER(odd_then_even_rows(n, m, u), u, size);
    AFTER(SHOW(with_residual(n, m, k % 2, rows)), u, size);
    AFTER(in_three_dimensions(n, m, k % 2, (void *)cube), cube, n * size);
    AFTER(corners_share_a_colour(n, m, u), u, size);
  }
}
