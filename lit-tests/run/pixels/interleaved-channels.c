// Channels that are treated alike run as one flat row, and the others as they are.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

KERNEL void blur(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      for (int c = 0; c < 3; c++) {
        int sum = 0;
        for (int dy = -1; dy <= 1; dy++)
          for (int dx = -1; dx <= 1; dx++) sum += in[(clamp(y + dy, h) * w + clamp(x + dx, w)) * 3 + c];
        out[(y * w + x) * 3 + c] = sum / 9;
      }
}
KERNEL void padded(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int sum[4] = {0};
      for (int u = x - 2; u <= x + 2; u++)
        if (u >= 0 && u < w)
          for (int c = 0; c < 4; c++) sum[c] += in[(y * w + u) * 4 + c];
      for (int c = 0; c < 4; c++) out[(y * w + x) * 4 + c] = sum[c] / 5;
    }
}
KERNEL void brighten(int n, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int c = 0; c < 3; c++) out[3 * i + c] = clamp(in[3 * i + c] * 5 / 4 - 9, 256);
}
KERNEL void tint(int n, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int c = 0; c < 4; c++) out[4 * i + c] = in[4 * i + c] * (c == 2 ? 3 : 4) / 5;
}
KERNEL void premultiply(int n, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int c = 0; c < 4; c++) out[4 * i + c] = in[4 * i + c] * in[4 * i + 3] / 255;
}
// In one pixel, each channel may read what the one before has written.
KERNEL void shift(int n, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n; i++)
    for (int c = 0; c < 4; c++) out[4 * i + c] = in[4 * i + c] + 1;
}

int main(void) {
  for (int w = 1; w < 150; w += 1 + w / 4) {
    int h = 1 + w * 5 % 7, n = h * w;
    uint8_t *in = bytes(3 * n), *out = bytes(3 * n), *in4 = bytes(4 * n), *out4 = bytes(4 * n);
    AFTER(blur(h, w, out, in), out, 3 * n);
    AFTER(padded(h, w, out4, in4), out4, 4 * n);
    AFTER(brighten(n, out, in), out, 3 * n);
    AFTER(brighten(n, in, in), in, 3 * n);
    AFTER(tint(n, out4, in4), out4, 4 * n);
    AFTER(premultiply(n, out4, in4), out4, 4 * n);
    AFTER(premultiply(n, in4, in4), in4, 4 * n);
    AFTER(shift(n - 1, in4 + 1, in4), in4, 4 * n);
  }
}
