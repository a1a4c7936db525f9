/* Red-black over-relaxation on tables of rows, and then a nest that finds the largest residual. */
#include "../speed.h"
static int n;
static double **p, **rhs;
static double **matrix(void) {
  double **rows = malloc(n * sizeof *rows), *block = doubles((size_t)n * n);
  for (int i = 0; i < n; i++) rows[i] = block + (size_t)i * n;
  return rows;
}
static void relax(int colour, double omega) {
#pragma omp parallel for
  for (int i = 1; i < n - 1; i++)
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
      p[i][j] += omega * (0.25 * (p[i - 1][j] + p[i + 1][j] + p[i][j - 1] + p[i][j + 1] - rhs[i][j]) - p[i][j]);
}
static double residual(void) {
  double most = 0;
#pragma omp parallel for reduction(max : most)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double r = fabs(p[i - 1][j] + p[i + 1][j] + p[i][j - 1] + p[i][j + 1] - 4 * p[i][j] - rhs[i][j]);
      if (r > most) most = r;
    }
  return most;
}
KERNEL int solve(double tolerance) {
  int step;
#pragma stencil
  for (step = 1; step <= 50; step++) {
    relax(0, 1.7);
    relax(1, 1.7);
    if (residual() < tolerance) break;
  }
  return step;
}
int main(void) {
  n = scaled(2900, 2);
  p = matrix(), rhs = matrix();
  TIME(1, p[0][0] = solve(1e-6), p[0], n * n);
}
