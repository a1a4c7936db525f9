// Three levels of one array, chosen by remainder, and large enough to be tiled in real caches too.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void run(int steps, int n, int m, float u[3][n][m]) {
#pragma stencil
  for (int t = 1; t <= steps; t++)
    for (int i = 2; i < n - 2; i++) /* tiled */
      for (int j = 2; j < m - 2; j++)
        u[(t + 1) % 3][i][j] = 0.6f * u[t % 3][i][j] + 0.1f * (u[(t + 2) % 3][i][j] + u[t % 3][i - 2][j] +
                               u[t % 3][i + 1][j + 1] + u[t % 3][i][j - 2]);
}
int main(void) {
  int n = opaque(1100), m = opaque(900);
  float *u = floats((size_t)3 * n * m);
  run(opaque(23), n, m, (void *)u);
  DIGEST(u, (size_t)3 * n * m);
}
