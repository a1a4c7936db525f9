// Poisson's equation by Jacobi iteration with a copy back, on tables of separately allocated rows.
//
//   usage: row-solver [points per side] [steps]
#include "kernel.h"

static double **new_matrix(int n) {
  double **m = reserve(n, sizeof *m);
  for (int i = 0; i < n; i++)
    m[i] = reserve(n, sizeof **m);
  return m;
}

static void free_matrix(int n, double **m) {
  for (int i = 0; i < n; i++)
    free(m[i]);
  free(m);
}

static void relax(int n, double **u, double **f, double **next) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i][j] = 0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1] + f[i][j]);
}

static void copy_back(int n, double **next, double **u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i][j] = next[i][j];
}

static void set_up(int n, double **u, double **f, double **next) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      u[i][j] = next[i][j] = ripple(i, j, 0);
      f[i][j] = 0.001 * ripple(j, i, 0);
    }
}

static void print_results(int n, double **u) {
  double squares = 0;
  uint64_t sum = 0;
  for (int i = 0; i < n; i++) {
    squares += sum_of_squares(u[i], n);
    sum = checksum(sum, u[i], n * sizeof **u);
  }
  printf("sum of squares %.17g\n", squares);
  print_checksum("the solution", &sum, sizeof sum);
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 3, 4100), steps = argument(argc, argv, 2, 0, 100);
  double **u = new_matrix(n), **f = new_matrix(n), **next = new_matrix(n);
  set_up(n, u, f, next);

  double start = seconds_now();
#pragma stencil
  for (int step = 0; step < steps; step++) {
    relax(n, u, f, next);
    copy_back(n, next, u);
  }
  print_seconds_since(start);

  print_results(n, u);
  free_matrix(n, u);
  free_matrix(n, f);
  free_matrix(n, next);
  return 0;
}
