/* Over-relaxation in place on the wet cells of a map, on tables of rows. */
#include "../speed.h"
__attribute__((noinline)) void run(int sweeps, int n, double **p, double **f, int **kind, double w, double cx, double cy) {
#pragma stencil
  for (int t = 0; t < sweeps; t++)
    for (int i = 1; i <= n; i++)
      for (int j = 1; j <= n; j++)
        if ((kind[i][j] & 16) && kind[i][j] < 256)
          p[i][j] = (1 - w) * p[i][j] + w / (2 * cx + 2 * cy) * (cx * (p[i + 1][j] + p[i - 1][j]) + cy * (p[i][j + 1] + p[i][j - 1]) - f[i][j]);
}
int main(void) {
  int n = scaled(400, 2), m = n + 2, **kind = malloc(m * 8), *k = malloc(m * m * 4);
  double **p = malloc(m * 8), **f = malloc(m * 8), *a = malloc(m * m * 8), *b = malloc(m * m * 8);
  for (int i = 0; i < m; i++) p[i] = a + i * m, f[i] = b + i * m, kind[i] = k + i * m;
  for (int i = 0; i < m * m; i++) a[i] = noise(i), b[i] = noise(i + 3), k[i] = i / m > 300 && i % m < 60 ? 0 : 31;
  double t = now();
  run(opaque(400), n, p, f, kind, opaque(17) / 10.0, opaque(3), opaque(2));
  finish(a, m * m * 8, now() - t);
}
