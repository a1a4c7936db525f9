// Fused steps with NVIDIA's shapes, on grids that have groups within them and groups at each edge,
// and that are long enough for turns without tests. The buffers' borders differ.
// RUN: %{compare} %s --targets nvptx
#include "../Inputs/case.h"
#define SWAP(a, b) do { __typeof__(a) was = a; a = b; b = was; } while (0)
#define U(di, dj) u[(i + (di)) * m + j + (dj)]
#define W(dk, di, dj) u[((k + (dk)) * n + i + (di)) * n + j + (dj)]

KERNEL void star(int n, int m, double *u, double *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 1; j < m - 1; j++) v[i * m + j] = 0.1 * U(-1, 0) + 0.2 * U(1, 0) + 0.3 * U(0, -1) + 0.4 * U(0, 1);
    SWAP(u, v);
  }
}
// The coefficient may be loaded only within the grid.
KERNEL void box_backwards(int n, int m, float *u, float *v, const float *f, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = n - 2; i >= 1; i--) /* fused */
      for (int j = m - 2; j >= 1; j--)
        v[i * m + j] = 0.2f * (U(-1, -1) + U(1, 1)) + 0.3f * (U(1, -1) - U(-1, 1)) + f[(i - 1) * (m - 2) + j - 1];
    SWAP(u, v);
  }
}
KERNEL void lopsided(int n, int m, unsigned *u, unsigned *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n - 2; i++) /* fused */
      for (int j = 3; j < m; j++) v[i * m + j] = U(1, -3) & 4 ? U(2, 0) + i : U(1, -1) * 3 + j;
    SWAP(u, v);
  }
}
// No point may divide by a value from outside its cone.
KERNEL void never_quick(int n, int m, unsigned *u, unsigned *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* fused */
      for (int j = 1; j < m - 1; j++) v[i * m + j] = (U(-1, 0) + U(1, 0) / U(0, -1) + U(0, 1)) | 1;
    SWAP(u, v);
  }
}
// With nothing to wait for, all the steps of a turn are in one plane.
KERNEL void upwind(int n, int m, float *u, float *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n; i++) /* fused */
      for (int j = 0; j < m; j++) v[i * m + j] = 0.5f * U(0, 0) + 0.4f * U(-1, 0);
    SWAP(u, v);
  }
}
KERNEL void planes(int d, int n, double *u, double *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int k = 1; k < d - 1; k++) /* fused */
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[(k * n + i) * n + j] = 0.1 * W(-1, 0, 0) + 0.2 * W(1, 0, 0) + 0.3 * W(0, -1, 0) + 0.15 * W(0, 1, 0) + 0.05 * W(0, 0, -1) + 0.2 * W(0, 0, 1);
    SWAP(u, v);
  }
}
KERNEL void diagonals(int d, int n, float *u, float *v, int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int k = 1; k < d - 1; k++) /* fused */
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
          v[(k * n + i) * n + j] = 0.1f * W(-1, 0, 0) + 0.2f * W(1, 0, 0) + 0.3f * W(0, -1, 1) + 0.4f * W(0, 1, -1);
    SWAP(u, v);
  }
}

int main(void) {
  int m = opaque(531), side = opaque(59);
  for (int n = 9; n < 80; n += 2 + n / 2) {
    int size = n * m, cube = n * side * side;
    double *u = doubles(size), *v = doubles(size);
    AFTER(star(n, m, u, v, 21), u, size);
    DIGEST(v, size);
    double *w = doubles(cube), *x = doubles(cube);
    AFTER(planes(n, side, w, x, 5), w, cube);
    DIGEST(x, cube);
    float *pair = floats(2 * cube);
    AFTER(box_backwards(n, m, pair, pair + size, floats((n - 2) * (m - 2)), 12), pair, 2 * size);
    AFTER(upwind(n, m, pair, pair + size, 5 + n % 9), pair, 2 * size);
    if (n < 30)
      AFTER(diagonals(n, side, pair, pair + cube, 6), pair, 2 * cube);
    unsigned *words = (unsigned *)ints(2 * size);
    AFTER(lopsided(n, m, words, words + size, 11), words, 2 * size);
    for (int i = 0; i < 2 * size; i++)
      words[i] |= 1;
    AFTER(never_quick(n, m, words, words + size, 10), words, 2 * size);
  }
}
