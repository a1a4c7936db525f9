// In place, on one colour at a time.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void half_sweep(int n, int colour, double u[n][n]) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
      u[i][j] += 1.5 * (0.25 * (u[i - 1][j] + u[i + 1][j] + u[i][j - 1] + u[i][j + 1]) - u[i][j]);
}
int main(void) {
  for (int n = 64; n < 66; n++) {
    double *u = doubles(n * n);
    for (int k = 0; k < 4; k++) half_sweep(opaque(n), k % 2, (void *)u);
    DIGEST(u, n * n);
  }
}
