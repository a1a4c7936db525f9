/* Heat on two `double ***` grids with one malloc for each short row, not evenly spaced. */
#include "../speed.h"
KERNEL void heat(int steps, int n, int m, double ***u, double ***v) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
#pragma omp parallel for
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < m - 1; k++)
          v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]) / 6;
    double ***w = u; u = v; v = w;
  }
}
int main(void) {
  int n = scaled(400, 2), m = opaque(24);
  double ***u = malloc(n * sizeof *u), ***v = malloc(n * sizeof *v);
  for (int i = 0; i < n; i++) {
    u[i] = malloc(n * sizeof **u), v[i] = malloc(n * sizeof **v + (i == n / 2 ? 1000 : 0));
    for (int j = 0; j < n; j++) u[i][j] = doubles(m), v[i][j] = doubles(m);
  }
  TIME(1, heat(opaque(40), n, m, u, v), u[n / 2][n / 2], m);
}
