// 5-point Jacobi steps between two grids, whose pointers are swapped.
//
//   usage: jacobi [points per side] [steps]
#include "kernel.h"

static void relax(int n, double u[restrict n][n], double next[restrict n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i][j] = 0.2 * (u[i][j] + u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]);
}

static void set_up(int n, double u[restrict n][n], double next[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i][j] = next[i][j] = ripple(i, j, 0);
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 4100), steps = argument(argc, argv, 2, 0, 100);
  double (*u)[n] = reserve(n, sizeof *u), (*next)[n] = reserve(n, sizeof *next);
  set_up(n, u, next);

  double start = seconds_now();
#pragma stencil
  for (int step = 0; step < steps; step++) {
    relax(n, u, next);
    double (*swap)[n] = u;
    u = next;
    next = swap;
  }
  print_seconds_since(start);

  printf("sum of squares %.17g\n", sum_of_squares(*u, (size_t)n * n));
  print_checksum("the grid", u, n * sizeof *u);
  free(u);
  free(next);
  return 0;
}
