// The heat equation in a cube: explicit 7-point steps between two grids.
//
//   usage: heat3d [points per side] [steps]
#include "kernel.h"

static void diffuse(int n, double u[restrict n][n][n], double next[restrict n][n][n]) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        next[i][j][k] = 0.4 * u[i][j][k] + 0.1 * (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                                                  u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);
}

static void set_up(int n, double u[restrict n][n][n], double next[restrict n][n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        u[i][j][k] = next[i][j][k] = ripple(i, j, k);
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 260), steps = argument(argc, argv, 2, 0, 100);
  double (*u)[n][n] = reserve(n, sizeof *u), (*next)[n][n] = reserve(n, sizeof *next);
  set_up(n, u, next);

  double start = seconds_now();
#pragma stencil
  for (int step = 0; step < steps; step++) {
    diffuse(n, u, next);
    double (*swap)[n][n] = u;
    u = next;
    next = swap;
  }
  print_seconds_since(start);

  printf("sum of squares %.17g\n", sum_of_squares(**u, (size_t)n * n * n));
  printf("near a corner %.17g\n", u[1][1][1]);
  print_checksum("the grid", u, n * sizeof *u);
  free(u);
  free(next);
  return 0;
}
