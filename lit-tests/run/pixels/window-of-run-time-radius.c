// A body that keeps its loops is vectorised across the points of a row.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

KERNEL void box(int h, int w, int r, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int dy = -r; dy <= r; dy++)
        for (int dx = -r; dx <= r; dx++) sum += in[clamp(y + dy, h) * w + clamp(x + dx, w)];
      out[y * w + x] = sum / ((2 * r + 1) * (2 * r + 1));
    }
}
KERNEL void disc(int h, int w, int r, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      uint8_t most = 0;
      for (int dy = -r; dy <= r; dy++)
        for (int dx = -r; dx <= r; dx++) {
          if (y + dy < 0 || y + dy >= h || x + dx < 0 || x + dx >= w || dx * dx + dy * dy > r * r)
            continue;
          uint8_t pixel = in[(y + dy) * w + x + dx];
          if (pixel > most) most = pixel;
        }
      out[y * w + x] = most;
    }
}
KERNEL void periodic(int h, int w, int r, float *out, const float *in, const float *weights) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      float sum = 0, total = 0;
      for (int d = -r; d <= r; d++)
        sum += weights[d + r] * in[y * w + (x + d + r * w) % w], total += weights[d + r];
      out[y * w + x] += sum / total;
    }
}
KERNEL void cut_short(int h, int w, int r, float *out, const float *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int first = x - r < 0 ? 0 : x - r, last = x + r >= w ? w - 1 : x + r;
      double sum = 0;
      for (int u = first; u <= last; u++) sum += in[y * w + u];
      out[y * w + x] = sum / (last - first + 1);
    }
}
KERNEL void taps(int n, int count, float *out, const float *in, const float *weights) {
#pragma stencil
  for (int i = 0; i < n - count; i++) { /* parallel */
    float sum = 0;
    for (int k = 0; k < count; k++) sum += weights[k] * in[i + k];
    out[i] = sum;
  }
}
// The lanes differ in more than their data.
KERNEL void ramp(int n, int count, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n - count; i++) { /* parallel */
    float sum = 0;
    for (int k = 0; k < count; k++) sum += (i + k) % 3 ? in[i + k] : i;
    out[i] = sum;
  }
}

int main(void) {
  float *weights = floats(19);
  for (int w = 1; w < 300; w += 1 + w / 4) {
    int h = 1 + w * 5 % 11, n = h * w, r = w * 3 % 10;
    uint8_t *in = bytes(n), *out = bytes(n);
    float *real = floats(n), *real_out = floats(n);
    AFTER(box(h, w, r, out, in), out, n);
    AFTER(disc(h, w, r, out, in), out, n);
    AFTER(periodic(h, w, r, real_out, real, weights), real_out, n);
    AFTER(cut_short(h, w, r, real_out, real), real_out, n);
    AFTER(taps(n, r, real_out, real, weights), real_out, n);
    AFTER(ramp(n, r, real_out, real), real_out, n);
  }
}
