/* A 2-D wave fed by a plane wave, which a small 1-D grid carries and which enters along two edges of a box. */
#include "../speed.h"
__attribute__((noinline)) void run(int steps, int n, int m, double *p, double *u, double *v, double *lp, double *lu) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
#pragma omp parallel for
    for (int i = 0; i < n - 1; i++)
      for (int j = 0; j < m - 1; j++) {
        u[i * m + j] -= 0.5 * (p[(i + 1) * m + j] - p[i * m + j]);
        v[i * m + j] -= 0.5 * (p[i * m + j + 1] - p[i * m + j]);
      }
    for (int j = 5; j < m - 5; j++) u[4 * m + j] += 0.5 * lp[5];
    for (int i = 5; i < n - 5; i++) v[i * m + 4] += 0.5 * lp[i];
    for (int i = 0; i < n - 1; i++) lu[i] -= 0.5 * (lp[i + 1] - lp[i]);
    for (int i = 1; i < n - 1; i++) lp[i] -= 0.5 * (lu[i] - lu[i - 1]);
    lp[0] = 1.0 / (1 + t);
    for (int j = 5; j < m - 5; j++) p[5 * m + j] += 0.5 * lu[4];
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        p[i * m + j] -= 0.5 * (u[i * m + j] - u[(i - 1) * m + j] + v[i * m + j] - v[i * m + j - 1]);
  }
}
int main(void) {
  int n = scaled(2600, 2), m = scaled(2400, 2);
  size_t size = (size_t)n * m;
  double *p = malloc(size * 8), *u = malloc(size * 8), *v = malloc(size * 8);
  for (size_t i = 0; i < size; i++) p[i] = noise(i), u[i] = v[i] = noise(i + 5);
  double t = now();
  run(opaque(48), n, m, p, u, v, calloc(n, 8), calloc(n, 8));
  finish(p, size * 8, now() - t);
}
