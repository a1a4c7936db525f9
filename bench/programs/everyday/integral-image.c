/* A summed-area table. Each entry needs its left and upper neighbours. */
#include "../speed.h"
KERNEL void integrate(int h, int w, uint32_t *sum, const uint8_t *in) {
#pragma stencil
  for (int y = 1; y < h; y++)
    for (int x = 1; x < w; x++)
      sum[y * w + x] = in[y * w + x] + sum[(y - 1) * w + x] + sum[y * w + x - 1] - sum[(y - 1) * w + x - 1];
}
int main(void) {
  int h = scaled(1080, 2), w = scaled(1920, 2);
  uint32_t *sum = (uint32_t *)ints(h * w);
  uint8_t *in = bytes(h * w);
  TIME(100, integrate(h, w, sum, in), sum, h * w);
}
