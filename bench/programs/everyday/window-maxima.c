/* Pooling: the largest value of each window, and where it was. */
#include "../speed.h"
KERNEL void pool(int planes, int h, int w, int size, int step, float *out, int *where, const float *in) {
  int oh = h / step, ow = w / step;
  PARALLEL
  for (int c = 0; c < planes; c++)
    for (int y = 0; y < oh; y++)
      for (int x = 0; x < ow; x++) {
        float best = -1e30f;
        int at = -1;
        for (int v = 0; v < size; v++)
          for (int u = 0; u < size; u++) {
            int yy = y * step + v, xx = x * step + u, index = (c * h + yy) * w + xx;
            float value = yy < h && xx < w ? in[index] : -1e30f;
            if (value > best) best = value, at = index;
          }
        out[(c * oh + y) * ow + x] = best;
        where[(c * oh + y) * ow + x] = at;
      }
}
int main(void) {
  int planes = opaque(16), n = scaled(208, 2), *where = ints(planes * n * n);
  float *in = floats(planes * n * n), *out = floats(planes * n * n);
  TIME(200, pool(planes, n, n, opaque(2), opaque(2), out, where, in), where, planes * n * n / 4);
}
