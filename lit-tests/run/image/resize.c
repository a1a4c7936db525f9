// Bilinear resampling: subscripts come from floating-point arithmetic.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void resize(int oh, int ow, float *out, int h, int w, const float *in) {
#pragma stencil
  for (int y = 0; y < oh; y++) /* parallel */
    for (int x = 0; x < ow; x++) {
      float fy = (float)y * (h - 1) / oh, fx = (float)x * (w - 1) / ow;
      int v = (int)fy, u = (int)fx;
      float top = in[v * w + u] + (fx - u) * (in[v * w + u + 1] - in[v * w + u]);
      float low = in[(v + 1) * w + u] + (fx - u) * (in[(v + 1) * w + u + 1] - in[(v + 1) * w + u]);
      out[y * ow + x] = top + (fy - v) * (low - top);
    }
}
int main(void) {
  float *in = floats(40 * 55), *out = floats(93 * 71);
  resize(opaque(93), opaque(71), out, opaque(40), opaque(55), in);
  DIGEST(out, 93 * 71);
}
