/* A cheap test at each pixel. One in a few hundred passes, and then reads along a direction that it computes. */
#include "../speed.h"
KERNEL void mark(int h, int w, uint8_t *out, const int *score, const uint8_t *in) {
  PARALLEL
  for (int y = 8; y < h - 8; y++)
    for (int x = 8; x < w - 8; x++)
      if (score[y * w + x] > 995) {
        int gx = 0, gy = 0;
        for (int v = -3; v <= 3; v++)
          for (int u = -3; u <= 3; u++) {
            gx += u * in[(y + v) * w + x + u];
            gy += v * in[(y + v) * w + x + u];
          }
        int a = gy > 2 * abs(gx) ? 1 : gy < -2 * abs(gx) ? -1 : 0, b = gx > 0 ? 1 : -1;
        if (score[y * w + x] > score[(y + 2 * a) * w + x + 2 * b] && score[y * w + x] >= score[(y - a) * w + x - b])
          out[y * w + x] = 1;
      }
}
int main(void) {
  int h = scaled(1100, 2), w = scaled(1500, 2), *score = ints(h * w);
  uint8_t *in = bytes(h * w), *out = bytes(h * w);
  TIME(100, (in[round]++, score[round]++, mark(h, w, out, score, in)), out, h * w);
}
