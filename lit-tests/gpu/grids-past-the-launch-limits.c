// A launch holds at most 65,535 groups along an axis. Small tiles pass that along each axis in turn.
// RUN: %{compare} %s --targets spirv
#include "../run/Inputs/case.h"

KERNEL void plane(int h, int w, const uint8_t a[h][w], uint8_t b[h][w]) {
#pragma stencil tile(1, 4)
  for (int y = 1; y < h - 1; y++) /* parallel */
    for (int x = 1; x < w - 1; x++)
      b[y][x] = a[y - 1][x] + 3 * a[y + 1][x] + 5 * a[y][x - 1] + 7 * a[y][x + 1] + x + y;
}

KERNEL void block(int d, int h, int w, const uint8_t a[d][h][w], uint8_t b[d][h][w]) {
#pragma stencil tile(1, 1, 4)
  for (int z = 1; z < d - 1; z++) /* parallel */
    for (int y = 1; y < h - 1; y++)
      for (int x = 1; x < w - 1; x++)
        b[z][y][x] = a[z - 1][y][x] + 3 * a[z + 1][y][x] + 5 * a[z][y - 1][x] +
                     7 * a[z][y + 1][x] + 11 * a[z][y][x - 1] + 13 * a[z][y][x + 1] + z;
}

KERNEL long total(int h, int w, const uint8_t a[h][w]) {
  long sum = 0;
#pragma stencil tile(1, 4)
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      sum += a[y][x] * (long)(x + y);
  return sum;
}

int main(void) {
  int n = opaque(600011), size = 9 * n;
  void *a = bytes(size);
  uint8_t *b = bytes(size);
  AFTER(plane(n, 4, a, (void *)b), b, size);
  AFTER(plane(4, n, a, (void *)b), b, size);
  AFTER(block(n, 3, 3, a, (void *)b), b, size);
  AFTER(block(3, n, 3, a, (void *)b), b, size);
  AFTER(block(3, 3, n, a, (void *)b), b, size);
  SHOW(total(n, 3, a));
  SHOW(total(3, n, a));
}
