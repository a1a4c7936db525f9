/* Implicit diffusion by alternating directions: a tridiagonal solve down each column, then along each row. */
#include "../speed.h"
__attribute__((noinline)) void run(int steps, int n, double u[n][n], double w[n][n], double g[n][n], double r[n][n]) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
#pragma omp parallel for
    for (int x = 1; x < n - 1; x++) {
      for (int y = 1; y < n - 1; y++) {
        double pivot = 2 - 0.5 * g[x][y - 1];
        g[x][y] = 0.5 / pivot, r[x][y] = (0.5 * (u[y][x - 1] + u[y][x + 1]) + 0.5 * r[x][y - 1]) / pivot;
      }
      for (int y = n - 2; y > 0; y--) w[y][x] = r[x][y] + g[x][y] * w[y + 1][x];
    }
#pragma omp parallel for
    for (int y = 1; y < n - 1; y++) {
      for (int x = 1; x < n - 1; x++) {
        double pivot = 2 - 0.5 * g[y][x - 1];
        g[y][x] = 0.5 / pivot, r[y][x] = (0.5 * (w[y - 1][x] + w[y + 1][x]) + 0.5 * r[y][x - 1]) / pivot;
      }
      for (int x = n - 2; x > 0; x--) u[y][x] = r[y][x] + g[y][x] * u[y][x + 1];
    }
  }
}
int main(void) {
  int n = scaled(1000, 2);
  double *p = malloc(4L * n * n * 8);
  for (long i = 0; i < 4L * n * n; i++) p[i] = noise(i);
  double t = now();
  run(opaque(25), n, (void *)p, (void *)(p + n * n), (void *)(p + 2 * n * n), (void *)(p + 3 * n * n));
  finish(p, 8L * n * n, now() - t);
}
