// A one-sided difference with a clamped upper edge reads two neighbours in each table of addresses.
// The back end may make them one load, for which the table must then be aligned.
// RUN: %{compare} %s
#include "../Inputs/case.h"

static int next(int index, int count) {
  return index + 1 < count - 1 ? index + 1 : count - 1;
}

KERNEL void upwind(int n, float (*u)[n][n], float (*v)[n][n]) {
#pragma stencil
  for (int k = 0; k < n; k++) /* parallel */
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        v[k][i][j] = 0.25f * (u[next(k, n)][i][j] + u[k][next(i, n)][j] + u[k][i][next(j, n)] + u[k][i][j]);
}
int main(void) {
  int n = opaque(40), size = n * n * n;
  float *u = floats(size), *v = floats(size);
  AFTER(upwind(n, (void *)u, (void *)v), v, size);
}
