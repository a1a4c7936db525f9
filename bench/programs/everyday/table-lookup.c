/* A tone curve: each 16-bit sample, shifted by a run-time amount, indexes a table. */
#include "../speed.h"
KERNEL void tone(int h, int w, int shift, int gain, uint16_t *out, const int *in, const uint16_t *curve) {
  PARALLEL
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) out[y * w + x] = curve[(in[y * w + x] * gain) >> shift];
}
int main(void) {
  int h = scaled(1100, 2), w = scaled(1500, 2), *in = ints(h * w);
  uint16_t *out = (uint16_t *)bytes(2 * h * w), *curve = (uint16_t *)bytes(8192);
  TIME(200, (in[round] = round, tone(h, w, opaque(2), opaque(7), out, in, curve)), out, h * w);
}
