/* Appends to a list, so only the small loops inside are parallel. */
#include "../speed.h"
KERNEL int collect(int h, int w, int r, int *found, const uint8_t *in) {
  int count = 0;
#pragma stencil
  for (int y = r; y < h - r; y++)
    for (int x = r; x < w - r; x++) {
      int sum = 0;
      for (int v = -r; v <= r; v++)
        for (int u = -r; u <= r; u++) sum += in[(y + v) * w + x + u];
      if (sum > 140 * (2 * r + 1) * (2 * r + 1)) found[count++] = y * w + x;
    }
  return count;
}
int main(void) {
  int h = scaled(900, 2), w = scaled(1300, 2), *found = ints(h * w);
  uint8_t *in = bytes(h * w);
  TIME(12, collect(h, w, opaque(1), found, in), found, h * w);
}
