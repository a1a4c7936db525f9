/* The cosine transform and the quantiser of a picture coder, on blocks of 8 x 8. */
#include "../speed.h"
static float basis[8][8];
static int quantum[64], zigzag[64];
static void transform(float in[8][8], float out[8][8]) {
  for (int u = 0; u < 8; u++)
    for (int y = 0; y < 8; y++) {
      float sum = 0;
      for (int x = 0; x < 8; x++) sum += in[y][x] * basis[u][x];
      out[u][y] = sum;
    }
}
KERNEL void encode(int h, int w, const uint8_t *in, int16_t *out) {
  PARALLEL
  for (int by = 0; by < h; by += 8)
    for (int bx = 0; bx < w; bx += 8) {
      float block[8][8], turned[8][8];
      int16_t *code = out + by * w + bx * 8;
      for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) block[y][x] = in[(by + y) * w + bx + x] - 128;
      transform(block, turned);
      transform(turned, block);
      for (int i = 0; i < 64; i++) code[zigzag[i]] = (int16_t)lrintf(block[i / 8][i % 8] / quantum[i]);
    }
}
int main(void) {
  int h = 8 * scaled(90, 2), w = 8 * scaled(160, 2);
  for (int i = 0; i < 64; i++) basis[i / 8][i % 8] = 0.5 * cos((2 * (i % 8) + 1) * (i / 8) * M_PI / 16), quantum[i] = 2 + i / 4, zigzag[i] = i * 27 % 64;
  uint8_t *in = bytes(h * w);
  int16_t *out = (int16_t *)bytes(2 * h * w);
  TIME(12, encode(h, w, in, out), out, h * w);
}
