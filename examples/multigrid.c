/* Poisson's equation on the unit square, -laplacian(u) = f, by recursive multigrid V-cycles with
 * red-black Gauss-Seidel smoothing.
 *
 * Style: one-based row tables, u[1..n][1..n], as in code that was translated from Fortran.
 *
 *   usage: multigrid [levels] [cycles] */
#include "example.h"

#include <math.h>

#define MAX_LEVELS 14
#define SWEEPS 2

/* Level l has 2^l + 1 points a side. */
static double **solution[MAX_LEVELS + 1], **rhs[MAX_LEVELS + 1], **residual[MAX_LEVELS + 1];

static double **new_matrix(int n) {
  double **m = allocate(n + 1, sizeof(double *));
  int i;

  m[1] = allocate((size_t)n * n + 1, sizeof(double));
  for (i = 2; i <= n; i++)
    m[i] = m[i - 1] + n;
  return m;
}

static void free_matrix(double **m) {
  free(m[1]);
  free(m);
}

static void smooth(double **u, double **f, int n) {
  int pass, i, j;
  double h2 = 1.0 / (n - 1) / (n - 1);

  for (pass = 0; pass < 2 * SWEEPS; pass++)
    for (i = 2; i < n; i++)
      for (j = 2 + (i + pass) % 2; j < n; j += 2)
        u[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] + h2 * f[i][j]);
}

static void find_residual(double **r, double **u, double **f, int n) {
  int i, j;
  double scale = (double)(n - 1) * (n - 1);

  for (i = 2; i < n; i++)
    for (j = 2; j < n; j++)
      r[i][j] =
          f[i][j] + scale * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] - 4 * u[i][j]);
}

/* Full weighting of the fine residual; the coarse solution starts from zero. */
static void coarsen(double **uc, double **fc, double **r, int nc) {
  int ic, jc, i, j;

  for (ic = 2; ic < nc; ic++) {
    i = 2 * ic - 1;
    for (jc = 2; jc < nc; jc++) {
      j = 2 * jc - 1;
      fc[ic][jc] = 0.25 * r[i][j] +
                   0.125 * (r[i - 1][j] + r[i + 1][j] + r[i][j - 1] + r[i][j + 1]) +
                   0.0625 * (r[i - 1][j - 1] + r[i - 1][j + 1] + r[i + 1][j - 1] + r[i + 1][j + 1]);
      uc[ic][jc] = 0;
    }
  }
}

/* Adds the coarse solution, interpolated bilinearly. */
static void correct(double **u, double **uc, int nc) {
  int ic, jc, i, j;

  for (ic = 1; ic < nc; ic++) {
    i = 2 * ic - 1;
    for (jc = 1; jc < nc; jc++) {
      j = 2 * jc - 1;
      u[i][j] += uc[ic][jc];
      u[i][j + 1] += 0.5 * (uc[ic][jc] + uc[ic][jc + 1]);
      u[i + 1][j] += 0.5 * (uc[ic][jc] + uc[ic + 1][jc]);
      u[i + 1][j + 1] += 0.25 * (uc[ic][jc] + uc[ic][jc + 1] + uc[ic + 1][jc] + uc[ic + 1][jc + 1]);
    }
  }
}

static void v_cycle(int level) {
  int n = (1 << level) + 1, nc = n / 2 + 1;

#pragma stencil
  {
    smooth(solution[level], rhs[level], n);
    if (level > 1) {
      find_residual(residual[level], solution[level], rhs[level], n);
      coarsen(solution[level - 1], rhs[level - 1], residual[level], nc);
      v_cycle(level - 1);
      correct(solution[level], solution[level - 1], nc);
      smooth(solution[level], rhs[level], n);
    }
  }
}

/* The solution that the right-hand side is made for. */
static double exact(int i, int j, int n) {
  double x = (i - 1.0) / (n - 1), y = (j - 1.0) / (n - 1);
  return x * (1 - x) * y * (1 - y * y);
}

int main(int argc, char **argv) {
  int levels = argument(argc, argv, 1, 1, 11), cycles = argument(argc, argv, 2, 0, 8);
  int level, cycle, n, i, j;
  double x, y, start, error = 0, **u;

  if (levels > MAX_LEVELS) {
    fprintf(stderr, "at most %d levels\n", MAX_LEVELS);
    return 2;
  }
  for (level = 1; level <= levels; level++) {
    solution[level] = new_matrix((1 << level) + 1);
    rhs[level] = new_matrix((1 << level) + 1);
    residual[level] = new_matrix((1 << level) + 1);
  }
  n = (1 << levels) + 1;
  u = solution[levels];
  for (i = 1; i <= n; i++)
    for (j = 1; j <= n; j++) {
      x = (i - 1.0) / (n - 1);
      y = (j - 1.0) / (n - 1);
      rhs[levels][i][j] = 2 * y * (1 - y * y) + 6 * y * x * (1 - x);
    }

  start = seconds_now();
  for (cycle = 0; cycle < cycles; cycle++)
    v_cycle(levels);
  print_seconds_since(start);

  for (i = 1; i <= n; i++)
    for (j = 1; j <= n; j++)
      error = fmax(error, fabs(u[i][j] - exact(i, j, n)));
  printf("u at the centre %.17g, largest error %.4e\n", u[n / 2 + 1][n / 2 + 1], error);
  print_checksum("the solution", &u[1][1], sizeof(double) * n * n);
  for (level = 1; level <= levels; level++) {
    free_matrix(solution[level]);
    free_matrix(rhs[level]);
    free_matrix(residual[level]);
  }
  return 0;
}
