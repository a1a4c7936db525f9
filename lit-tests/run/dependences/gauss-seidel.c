// In place, in order: parallel along wavefronts.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void sweep(int n, double u[n][n]) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* threads */
    for (int j = 1; j < n - 1; j++)
      u[i][j] = (u[i - 1][j - 1] + u[i - 1][j] + u[i - 1][j + 1] + u[i][j - 1] + u[i][j + 1] + u[i + 1][j]) / 6;
}
int main(void) {
  int n = opaque(613);
  double *u = doubles(n * n);
  sweep(n, (void *)u);
  DIGEST(u, n * n);
}
