// Vectors take steps that are known only at run time, short rows, structs and look-ups.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

KERNEL void filter(int n, int step, int taps, float *out, const float *in) {
#pragma stencil
  for (int x = 0; x < (n - taps) / step; x++) { /* vectors */
    float sum = 0;
    for (int k = 0; k < taps; k++) sum += in[k] * in[x * step + k];
    out[x] = sum;
  }
}
KERNEL void shrink(int h, int w, int step, float *out, const float *in) {
#pragma stencil
  for (int y = 0; y < h / step; y++) /* vectors */
    for (int x = 0; x < w / step; x++) out[y * (w / step) + x] = in[(y * w + x) * step] / 3;
}
KERNEL void short_rows(int h, int w, int pitch, float *f, const float *target) {
#pragma stencil
  for (int y = 0; y < h; y++) /* vectors */
    for (int x = 0; x < w; x++) f[y * pitch + x] += 0.1f * target[y * pitch + x];
}
KERNEL void flattened(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int k = 0; k < h * w; k++) /* vectors */
    out[k] = in[(k / w + 1) % h * w + k % w] + in[k / w * w + (k % w + 1) % w];
}
struct cell {
  float f[9];
};
KERNEL void relax(int n, struct cell *out, const struct cell *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int k = 0; k < 9; k++) out[i].f[k] = 0.4f * in[i].f[k] + 1;
}
KERNEL void channels(int n, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n / 3; i++) /* vectors */
    if (in[3 * i] > 0.7f) {
      float sum = in[3 * i] + in[3 * i + 1] / in[3 * i + 2];
      out[3 * i + 2] = sum, out[3 * i] = 1 / sum, out[3 * i + 1] = sum * sum;
    }
}
KERNEL void warp(int h, int w, float *out, const float *in, const float *flow) {
#pragma stencil
  for (int y = 0; y < h; y++) /* vectors */
    for (int x = 0; x < w; x++) {
      float fx = x + 9 * (flow[y * w + x] - 1), fy = y + 1 / flow[y * w + x];
      int left = clamp((int)fx, w), top = clamp((int)fy, h);
      out[y * w + x] = (fx - left) * in[top * w + left] + (fy - top) * in[y * w + left];
    }
}
// The elements of a vector lie close together, unless the scale is large or negative.
KERNEL void resample(int n, int from, int scale, float *out, const float *in) {
#pragma stencil
  for (int x = 0; x < n; x++) /* vectors */
    out[x] = in[from + (x * scale >> 4)] / 3;
}
KERNEL void swapped(int n, float *out, const uint8_t *in) {
#pragma stencil
  for (int x = 1; x < n / 4 * 4; x++) /* vectors */
    out[x] = in[x ^ 3] - in[(x - 1) ^ 3];
}
KERNEL void table(int n, uint8_t *out, const uint8_t *in, const uint8_t *curve) {
#pragma stencil
  for (int i = 0; i < n; i++) /* scalar: 'curve\[in\[i\]\]' are not side by side */
    out[i] = curve[in[i]];
}

int main(void) {
  uint8_t *curve = bytes(256);
  for (int w = 1; w < 200; w += 1 + w / 4) {
    int h = 1 + w * 5 % 7, n = h * w;
    float *in = floats(n), *out = floats(n), *cells = floats(9 * n + 1);
    uint8_t *pixels = bytes(n), *narrow = bytes(n);
    for (int step = 1; step < 4; step++) AFTER(filter(n, step, w % 5, out, in), out, n);
    for (int step = 1; step < 7; step++) AFTER(shrink(h, w, step, out, in), out, n);
    AFTER(short_rows(w, h, h, out, in), out, n);
    AFTER(short_rows(w, h - 1, h, out, in), out, n);
    AFTER(flattened(h, w, narrow, pixels), narrow, n);
    AFTER(relax(n, (struct cell *)cells, (struct cell *)floats(9 * n)), cells, 9 * n);
    AFTER(relax(n, (struct cell *)cells, (struct cell *)cells), cells, 9 * n);
    AFTER(channels(n, out, in), out, n);
    AFTER(warp(h, w, out, in, floats(n)), out, n);
    for (int scale = 0; scale < 50; scale += 8)
      AFTER(resample(n / (1 + scale / 16), 0, scale, out, in), out, n);
    AFTER(resample(n, n - 1, -16, out, in), out, n);
    AFTER(swapped(n, out, pixels), out, n);
    AFTER(table(n, narrow, pixels, curve), narrow, n);
  }
}
