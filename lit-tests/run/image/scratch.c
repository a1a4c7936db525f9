// The intermediate of a separable blur is scratch: it crosses to neither side.
// transfers: 200000
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void blur(int w, int h, float *out, float *mid, const float *in) {
#pragma stencil scratch(mid[0 : w * h])
  {
    for (int y = 0; y < h; y++) /* parallel */
      for (int x = 1; x < w - 1; x++) mid[y * w + x] = in[y * w + x - 1] + 2 * in[y * w + x] + in[y * w + x + 1];
    for (int y = 1; y < h - 1; y++) /* parallel */
      for (int x = 1; x < w - 1; x++) out[y * w + x] = (mid[(y - 1) * w + x] + 2 * mid[y * w + x] + mid[(y + 1) * w + x]) / 16;
  }
}
int main(void) {
  int w = opaque(201), h = opaque(100);
  float *out = floats(w * h);
  blur(w, h, out, floats(w * h), floats(w * h));
  DIGEST(out, w * h);
}
