// Steps with a copy back between them are fused if that copies all that a step makes. The two grids
// have different borders, and each number of steps leaves another remainder.
// RUN: %{compare} %s --targets spirv,nvptx
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=nvptx %s -o %t && %{on-stand-in} STENCIL_CHECK=1 %t
#include "../Inputs/case.h"
#define AT(p, i, j) p[(i) * m + (j)]

static void relax(int n, int m, const double *u, double *v) {
  for (int i = 1; i < n - 1; i++) /* fused */
    for (int j = 1; j < m - 1; j++)
      AT(v, i, j) = 0.1 * AT(u, i - 1, j) + 0.2 * AT(u, i + 1, j) + 0.3 * AT(u, i, j - 1) + 0.4 * AT(u, i, j + 1);
}
// The copy's box starts at `first` and ends `last` before the grid does. From step `change` on it is
// a row longer; and the host stores to the border at step `poke`.
KERNEL void solve(int n, int m, double *u, double *v, int steps, int first, int last, int change, int poke, int shift) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    relax(n, m, u, v);
    int rows = n - last + (t >= change);
    for (int i = first; i < rows; i++) /* fused */
      for (int j = first; j < m - last; j++) AT(u, i, j) = AT(v, i, j + shift);
    if (t == poke)
      u[5] += 1;
  }
}
static float grid[30][40], next[30][40], heat[30][40];
KERNEL void in_variables(void) {
#pragma stencil
  for (int t = 0; t < 12; t++) {
    for (int i = 1; i < 29; i++) /* fused */
      for (int j = 1; j < 39; j++) next[i][j] = 0.25f * (grid[i - 1][j] + grid[i + 1][j] + grid[i][j - 1] + grid[i][j + 1] + heat[i][j]);
    for (int k = 0; k < 30 * 40; k++) /* fused */
      ((float *)grid)[k] = ((float *)next)[k];
  }
}

int main(void) {
  int n = opaque(21), m = opaque(261), size = n * m;
#define SOLVE(...) ({ double *u = doubles(size), *v = doubles(size); solve(n, m, u, v, __VA_ARGS__); DIGEST(u, size), DIGEST(v, size); })
  for (int steps = 1; steps <= 17; steps++)
    SOLVE(steps, 1, 1, 99, -1, 0);
  SOLVE(12, 0, 0, 99, -1, 0), SOLVE(12, 0, 1, 99, -1, 0), SOLVE(14, 0, 0, 99, 5, 0), SOLVE(14, 1, 1, 99, 5, 0);
  // These copy too little, another place, or more than before.
  SOLVE(12, 2, 1, 99, -1, 0), SOLVE(12, 1, 2, 99, -1, 0), SOLVE(12, 1, 1, 99, -1, 1);
  SOLVE(16, 1, 1, 6, -1, 0), SOLVE(16, 1, 1, 7, -1, 0);
  memcpy(grid, floats(1200), sizeof grid), memcpy(next, floats(1200), sizeof next), memcpy(heat, floats(1200), sizeof heat);
  AFTER(in_variables(), grid, 30);
  DIGEST(next, 30);
}
