/* Poisson's equation by Jacobi, with a copy back, while the root mean square change is too large. */
#include "../speed.h"
KERNEL int solve(int n, int m, double u[n][m], double old[n][m], double f[n][m], double tolerance) {
  int steps = 0;
  double error;
#pragma stencil
  do {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++) old[i][j] = u[i][j];
    error = 0;
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++) {
        double r = 0.25 * (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1] - f[i][j]) - old[i][j];
        u[i][j] = old[i][j] + 0.8 * r;
        error += r * r;
      }
    error = sqrt(error) / ((double)n * m);
  } while (++steps < 60 && error > tolerance);
  return steps;
}
int main(void) {
  int n = scaled(2600, 2), m = scaled(2500, 2);
  double *u = doubles((size_t)n * m), *old = doubles((size_t)n * m), *f = doubles((size_t)n * m);
  TIME(1, u[0] = solve(n, m, (void *)u, (void *)old, (void *)f, 1e-9), u, n * m);
}
