/* Pixels packed into big-endian words, read through an exclusive-or of the address. */
#include "../speed.h"
#define PIXEL(row, x) (*(const uint8_t *)((uintptr_t)((const uint8_t *)(row) + (x)) ^ 3))
KERNEL void slope(int h, int w, int words, float *out, const uint32_t *in) {
  PARALLEL
  for (int y = 1; y < h - 1; y++) {
    const uint32_t *row = in + y * words;
    for (int x = 1; x < w - 1; x++)
      out[y * w + x] = PIXEL(row, x + 1) - PIXEL(row, x - 1) + PIXEL(row + words, x) - PIXEL(row - words, x);
  }
}
int main(void) {
  int h = scaled(1100, 2), w = scaled(1500, 2);
  uint32_t *in = (uint32_t *)bytes(h * w);
  float *out = floats(h * w);
  TIME(60, slope(h + round % 2 - 1, w, w / 4, out, in), out, h * w);
}
