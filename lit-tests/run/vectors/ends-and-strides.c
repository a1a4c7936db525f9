// The ends of a row may overlap its middle, planes run in pairs, and every second or third element is
// stored under a mask. Each point is still made once, from what it would have seen.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"

KERNEL void in_place(int h, int w, double *u, double *v, const double *in) {
#pragma stencil
  for (int y = 0; y < h - 1; y++) /* vectors */
    for (int x = 0; x < w - 1; x++) {
      u[y * w + x] -= in[y * w + x + 1] - in[y * w + x];
      v[y * w + x] *= in[y * w + x] + 0.25;
    }
}
KERNEL void planes(int d, int h, int w, float (*out)[h][w], float (*in)[h][w]) {
#pragma stencil
  for (int z = 1; z < d - 1; z++) /* vectors */
    for (int y = 0; y < h; y++)
      for (int x = 1; x < w; x++)
        out[z][y][x] = 2 * in[z - 1][y][x] + in[z][y][x - 1] + 3 * in[z][y][x] +
                       in[z + 1][y][x] - out[z][y][x];
}
KERNEL void red(int h, int w, double **u) {
#pragma stencil
  for (int y = 1; y < h - 1; y++) /* vectors */
    for (int x = 1 + y % 2; x < w - 1; x += 2)
      u[y][x] = 0.25 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1]);
}
KERNEL void thirds(int h, int w, float *out, const float *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* threads */
    for (int x = y % 3; x < w; x += 3)
      out[y * w + x] = in[y * w + x] / (in[y * w + x] + 1);
}

int main(void) {
  for (int w = 2; w < 400; w += w < 36 ? 1 : 41) {
    int h = 4 + w % 3, n = h * w;
    double *u = doubles(n), *v = doubles(n), *in = doubles(n);
    AFTER(in_place(h, w, u, v, in), u, n), DIGEST(v, n);
    AFTER(in_place(h, w, u, u, in), u, n);
    AFTER(red(h, w, rows_of(u, h, w)), u, n);
    float *out = floats(2 * n), *from = floats(2 * n);
    AFTER(planes(h, 2, w, (void *)out, (void *)from), out, 2 * n);
    AFTER(thirds(2 * h, w, out, from), out, 2 * n);
  }
}
