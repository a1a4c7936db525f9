/* A filter whose sample step is an argument, and is nearly always 1. */
#include "../speed.h"
KERNEL void filter(int h, int w, int step, int taps, float *out, const float *in, const float *weight) {
  PARALLEL
  for (int y = 0; y < h; y++)
    for (int x = 0; x < (w - taps) / step; x++) {
      float sum = 0;
      for (int k = 0; k < taps; k++) sum += weight[k] * in[y * w + x * step + k];
      out[y * w + x] = sum;
    }
}
int main(void) {
  int h = scaled(900, 2), w = scaled(1300, 2);
  float *in = floats(h * w), *out = floats(h * w), *weight = floats(11);
  TIME(40, filter(h, w, opaque(1), opaque(11), out, in, weight), out, h * w);
}
