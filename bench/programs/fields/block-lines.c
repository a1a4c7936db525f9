/* A block-tridiagonal solve along each line of a grid, with 5 x 5 blocks and helper functions. */
#include "../speed.h"
typedef double Block[5][5];
static void subtract_product(Block a, Block b, Block c) {
  for (int i = 0; i < 5; i++)
    for (int j = 0; j < 5; j++)
      for (int k = 0; k < 5; k++) c[i][j] -= a[i][k] * b[k][j];
}
static void subtract_applied(Block a, const double x[5], double y[5]) {
  for (int i = 0; i < 5; i++)
    for (int k = 0; k < 5; k++) y[i] -= a[i][k] * x[k];
}
static void eliminate(Block d, Block upper, double r[5]) {
  for (int p = 0; p < 5; p++) {
    double pivot = 1 / d[p][p];
    for (int j = p + 1; j < 5; j++) d[p][j] *= pivot;
    for (int j = 0; j < 5; j++) upper[p][j] *= pivot;
    r[p] *= pivot;
    for (int i = 0; i < 5; i++) {
      if (i == p) continue;
      double factor = d[i][p];
      for (int j = p + 1; j < 5; j++) d[i][j] -= factor * d[p][j];
      for (int j = 0; j < 5; j++) upper[i][j] -= factor * upper[p][j];
      r[i] -= factor * r[p];
    }
  }
}
enum { LENGTH = 32 };
KERNEL void solve(int lines, int n, double (*u)[LENGTH][5], double (*rhs)[LENGTH][5]) {
  PARALLEL
  for (int line = 0; line < lines; line++) {
    Block lower, diagonal, upper[LENGTH];
    for (int x = 0; x < n; x++) {
      for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++) {
          double flux = 0.01 * u[line][x][i] * u[line][x][j];
          lower[i][j] = -flux, upper[x][i][j] = flux, diagonal[i][j] = (i == j) + 0.5 * flux;
        }
      if (x > 0) {
        subtract_applied(lower, rhs[line][x - 1], rhs[line][x]);
        subtract_product(lower, upper[x - 1], diagonal);
      }
      eliminate(diagonal, upper[x], rhs[line][x]);
    }
    for (int x = n - 2; x >= 0; x--) subtract_applied(upper[x], rhs[line][x + 1], rhs[line][x]);
  }
}
int main(void) {
  int lines = scaled(900, 1);
  double *u = doubles(lines * LENGTH * 5), *rhs = doubles(lines * LENGTH * 5);
  TIME(14, solve(lines, opaque(LENGTH), (void *)u, (void *)rhs), rhs, lines * LENGTH * 5);
}
