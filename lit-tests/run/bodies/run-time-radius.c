// The window's size is known only at run time.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void convolve(int h, int w, int r, float *out, const float *in, const float *taps) {
#pragma stencil
  for (int y = r; y < h - r; y++) /* parallel */
    for (int x = r; x < w - r; x++) {
      out[y * w + x] = 0;
      for (int v = -r; v <= r; v++)
        for (int u = -r; u <= r; u++) out[y * w + x] += taps[(v + r) * (2 * r + 1) + u + r] * in[(y + v) * w + x + u];
    }
}
int main(void) {
  int h = 110, w = 123, radii[] = {0, 1, 3, 50};
  for (int k = 0; k < 4; k++) {
    int r = opaque(radii[k]);
    float *in = floats(h * w), *out = floats(h * w);
    convolve(h, w, r, out, in, floats((2 * r + 1) * (2 * r + 1)));
    DIGEST(out, h * w);
  }
}
