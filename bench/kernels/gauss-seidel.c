// 5-point Gauss-Seidel sweeps, in place and in lexicographic order.
//
//   usage: gauss-seidel [points per side] [sweeps]
#include "examples/example.h"

__attribute__((noinline)) static void sweep(int n, double u[n][n], double f[n][n]) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] + f[i][j]);
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 1000), sweeps = argument(argc, argv, 2, 0, 10);
  double (*u)[n] = allocate(n, sizeof *u), (*f)[n] = allocate(n, sizeof *f);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      f[i][j] = 1 + ((i * 7 + j * 13) & 63);

  double start = seconds_now();
  for (int step = 0; step < sweeps; step++)
    sweep(n, u, f);
  print_seconds_since(start);

  printf("u at the centre %.17g\n", u[n / 2][n / 2]);
  print_checksum("u", u, n * sizeof *u);
  free(u);
  free(f);
  return 0;
}
