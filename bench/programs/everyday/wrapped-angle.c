/* Brings an angle into range with a loop that seldom runs. */
#include "../speed.h"
static float wrap(float a) {
  while (a > 1.2f) a -= 1.2f;
  while (a < 0) a += 1.2f;
  return a;
}
KERNEL void phase(int h, int w, float *out, const float *in) {
  PARALLEL
  for (int y = 1; y < h - 1; y++)
    for (int x = 1; x < w - 1; x++) {
      float gx = in[y * w + x + 1] - in[y * w + x - 1], gy = in[(y + 1) * w + x] - in[(y - 1) * w + x];
      out[y * w + x] = wrap(gx / (fabsf(gx) + fabsf(gy) + 1e-6f)) * sqrtf(gx * gx + gy * gy);
    }
}
int main(void) {
  int h = scaled(900, 2), w = scaled(1300, 2);
  float *in = floats(h * w), *out = floats(h * w);
  TIME(40, phase(h, w, out, in), out, h * w);
}
