/* Static arrays, and counters that are read after the nest, also after no trips. */
/*
RUN: %{compare} %s -std=c89 -pedantic -Wall -Wextra -Werror
*/
#include "../run/Inputs/case.h"
static float u[23][31][45], v[23][31][45];
static KERNEL void step(int n) {
  int i = -1, j = -2, k = -3;
#pragma stencil
  for (i = 1; i <= n; i++) /* parallel */
    for (j = 1; j < 30; j++)
      for (k = 1; k < 44; k++)
        v[i][j][k] = u[i][j][k] + 0.1 * (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] +
                                         u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);
  printf("%d %d %d\n", i, j, k);
}
int main(void) {
  memcpy(u, floats(sizeof u / 4), sizeof u);
  step(opaque(0));
  step(opaque(21));
  digest("v", v, sizeof v);
  return 0;
}
