// Three stages in one block. The intermediates end with the values plain C gives them.
// transfers: 400000
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void corners(int h, int w, float out[h][w], float in[h][w], float gx[h][w], float gy[h][w]) {
#pragma stencil
  {
    for (int y = 0; y < h; y++) /* parallel */
      for (int x = 1; x < w - 1; x++) gx[y][x] = in[y][x + 1] - in[y][x - 1];
    for (int y = 1; y < h - 1; y++) /* parallel */
      for (int x = 0; x < w; x++) gy[y][x] = in[y + 1][x] - in[y - 1][x];
    for (int y = 2; y < h - 2; y++) /* parallel */
      for (int x = 2; x < w - 2; x++) {
        float xx = 0, yy = 0, xy = 0;
        for (int v = y - 1; v <= y + 1; v++)
          for (int u = x - 1; u <= x + 1; u++)
            xx += gx[v][u] * gx[v][u], yy += gy[v][u] * gy[v][u], xy += gx[v][u] * gy[v][u];
        out[y][x] = xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
      }
  }
}
int main(void) {
  int h = opaque(101), w = opaque(127), n = h * w;
  float *out = floats(n), *in = floats(n), *gx = floats(n), *gy = floats(n);
  corners(h, w, (void *)out, (void *)in, (void *)gx, (void *)gy);
  DIGEST(out, n), DIGEST(gx, n), DIGEST(gy, n);
}
