/* Samples a picture where a flow field, which changes at each call, points. */
#include "../speed.h"
static int inscaled(int v, int n) { return v < 0 ? 0 : v >= n ? n - 1 : v; }
KERNEL void warp(int h, int w, float *out, const float *in, const float *u, const float *v) {
  PARALLEL
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float fx = x + u[y * w + x], fy = y + v[y * w + x];
      int x0 = inscaled((int)fx, w), x1 = inscaled((int)fx + 1, w), y0 = inscaled((int)fy, h), y1 = inscaled((int)fy + 1, h);
      float a = fx - x0, b = fy - y0;
      out[y * w + x] = (1 - b) * ((1 - a) * in[y0 * w + x0] + a * in[y0 * w + x1]) +
                       b * ((1 - a) * in[y1 * w + x0] + a * in[y1 * w + x1]);
    }
}
int main(void) {
  int h = scaled(900, 2), w = scaled(1300, 2);
  float *in = floats(h * w), *out = floats(h * w), *u = floats(h * w), *v = floats(h * w);
  TIME(40, (u[round] += 1, warp(h, w, out, in, u, v)), out, h * w);
}
