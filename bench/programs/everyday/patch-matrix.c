/* Copies each window of a picture into a column of a matrix, with padding and a run-time step. */
#include "../speed.h"
static float padded(const float *in, int h, int w, int c, int y, int x) {
  return y < 0 || x < 0 || y >= h || x >= w ? 0 : in[(c * h + y) * w + x];
}
KERNEL void patches(int planes, int h, int w, int k, int step, int pad, float *out, const float *in) {
  int oh = (h + 2 * pad - k) / step + 1, ow = (w + 2 * pad - k) / step + 1;
  PARALLEL
  for (int r = 0; r < planes * k * k; r++)
    for (int y = 0; y < oh; y++)
      for (int x = 0; x < ow; x++)
        out[(r * oh + y) * ow + x] = padded(in, h, w, r / k / k, r / k % k + y * step - pad, r % k + x * step - pad);
}
int main(void) {
  int planes = opaque(16), n = scaled(104, 2);
  float *in = floats(planes * n * n), *out = floats(9 * planes * n * n);
  TIME(250, patches(planes, n, n, opaque(3), opaque(1), opaque(1), out, in), out, 9 * planes * n * n);
}
