// 5-point Jacobi steps over a whole grid, whose subscripts are clamped at its edges.
//
//   usage: clamped [points per side] [steps]
#include "bench/kernels/kernel.h"

static int clamp(int index, int count) {
  return index < 0 ? 0 : index >= count ? count - 1 : index;
}

static void relax(int n, double u[restrict n][n], double next[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      next[i][j] = 0.2 * (u[i][j] + u[clamp(i - 1, n)][j] + u[clamp(i + 1, n)][j] +
                          u[i][clamp(j - 1, n)] + u[i][clamp(j + 1, n)]);
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 4100), steps = argument(argc, argv, 2, 0, 100);
  double (*u)[n] = reserve(n, sizeof *u), (*next)[n] = reserve(n, sizeof *next);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      u[i][j] = next[i][j] = ripple(i, j, 0);

  double start = seconds_now();
#pragma stencil
  for (int step = 0; step < steps; step++) {
    relax(n, u, next);
    double (*swap)[n] = u;
    u = next;
    next = swap;
  }
  print_seconds_since(start);

  print_checksum("the grid", u, n * sizeof *u);
  free(u);
  free(next);
  return 0;
}
