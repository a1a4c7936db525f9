// Each point has its own copy of a scratch array, and the real one ends as the loop leaves it.
// RUN: %{compare} %s --targets spirv,nvptx
#include "../Inputs/case.h"

KERNEL void local_row(int n, double out[n][n][n], double in[n][n][n]) {
  double sides[600];
#pragma stencil
  for (int z = 1; z < n - 1; z++) /* parallel */
    for (int y = 1; y < n - 1; y++) {
      for (int x = 0; x < n; x++) sides[x] = in[z - 1][y][x] + in[z + 1][y][x] + in[z][y - 1][x];
      for (int x = 1; x < n - 1; x++) out[z][y][x] += 0.1 * sides[x] + 0.02 * (sides[x - 1] - sides[x + 1]);
    }
}
// Two of the caller's arrays, of different types, beside a result and across steps.
KERNEL int down_columns(int n, int m, float *a, float *carry, short *marks, int steps) {
  int count = 0;
#pragma stencil
  for (int t = 0; t < steps; t++)
    for (int j = m - 1; j >= 0; j--) { /* parallel */
      for (int i = 0; i < n; i++) {
        carry[i + 3] = 0.5f * a[i * m + j];
        marks[i] = a[i * m + j] > 0.3f;
      }
      for (int i = 0; i < n; i++) {
        a[i * m + j] = carry[n + 2 - i] + marks[i];
        count += marks[n - 1 - i];
      }
    }
  return count;
}

int main(void) {
  int n = opaque(23), m = opaque(301);
  double *out = doubles(n * n * n);
  AFTER(local_row(n, (void *)out, (void *)doubles(n * n * n)), out, n * n * n);
  float *a = floats(n * m), *carry = floats(n + 9);
  short *marks = shorts(n + 2);
  for (int columns = 1; columns <= m; columns += 150) {
    SHOW(down_columns(n, columns, a, carry, marks + 1, 3));
    DIGEST(a, n * m), DIGEST(carry, n + 9), DIGEST(marks, n + 2);
  }
}
