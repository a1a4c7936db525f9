/* Multigrid with weighted Jacobi as its smoother, and a test of the residual after each cycle. */
#include "../speed.h"
struct level { int n; double *u, *w, *f, *r; };
static struct level levels[16];
#define AT(a, i, j) a[(i) * n + (j)]
#define AROUND(a) (AT(a, i - 1, j) + AT(a, i + 1, j) + AT(a, i, j - 1) + AT(a, i, j + 1))
static void smooth(struct level *l, int times) {
  int n = l->n;
  while (times--) {
    double *u = l->u, *w = l->w;
#pragma omp parallel for if (n > 64)
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++) AT(w, i, j) = 0.2 * (AT(u, i, j) + AROUND(u) + AT(l->f, i, j));
    l->u = w, l->w = u;
  }
}
static double residual(struct level *l) {
  int n = l->n;
  double most = 0;
#pragma omp parallel for reduction(max : most) if (n > 64)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      AT(l->r, i, j) = AT(l->f, i, j) + AROUND(l->u) - 4 * AT(l->u, i, j);
      most = fmax(most, fabs(AT(l->r, i, j)));
    }
  return most;
}
static void coarsen(const struct level *fine, struct level *coarse) {
  int n = fine->n, c = coarse->n;
#pragma omp parallel for if (n > 64)
  for (int y = 1; y < c - 1; y++)
    for (int x = 1; x < c - 1; x++) {
      int i = 2 * y, j = 2 * x;
      coarse->f[y * c + x] = 2 * AT(fine->r, i, j) + 0.5 * AROUND(fine->r);
      coarse->u[y * c + x] = 0;
    }
}
static void correct(struct level *fine, const struct level *coarse) {
  int n = fine->n, c = coarse->n;
  const double *e = coarse->u;
#pragma omp parallel for if (n > 64)
  for (int y = 0; y < c - 1; y++)
    for (int x = 0; x < c - 1; x++) {
      int i = 2 * y, j = 2 * x, k = y * c + x;
      AT(fine->u, i, j) += e[k];
      AT(fine->u, i, j + 1) += 0.5 * (e[k] + e[k + 1]);
      AT(fine->u, i + 1, j) += 0.5 * (e[k] + e[k + c]);
      AT(fine->u, i + 1, j + 1) += 0.25 * (e[k] + e[k + 1] + e[k + c] + e[k + c + 1]);
    }
}
KERNEL int solve(int count, double tolerance) {
  int cycles = 0;
#pragma stencil
  do {
    for (int l = 0; l < count - 1; l++) {
      smooth(&levels[l], 4);
      residual(&levels[l]);
      coarsen(&levels[l], &levels[l + 1]);
    }
    smooth(&levels[count - 1], 20);
    for (int l = count - 2; l >= 0; l--) {
      correct(&levels[l], &levels[l + 1]);
      smooth(&levels[l], 4);
    }
  } while (++cycles < 6 && residual(&levels[0]) > tolerance);
  return cycles;
}
int main(void) {
  int count = 0, side = scaled(11, 2) * 256 + 1;
  for (int n = side; count < 9; n = n / 2 + 1) {
    size_t cells = (size_t)n * n;
    levels[count++] = (struct level){n, calloc(cells, 8), calloc(cells, 8), doubles(cells), calloc(cells, 8)};
  }
  TIME(1, levels[0].u[0] = solve(count, 1e-9), levels[0].u, side * side);
}
