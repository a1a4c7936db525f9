// Each kind of border, on pictures from one pixel up, beside unmapped pages.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <stddef.h>
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
static int reflect(int i, int n) {
  if (i < 0) i = -i - 1;
  if (i >= n) i = 2 * n - 1 - i;
  return i < 0 ? 0 : i;
}

KERNEL void skipped(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int sum = 0, count = 0;
      for (int v = y - 1; v <= y + 1; v++) {
        if (v < 0 || v >= h) continue;
        for (int u = x - 1; u <= x + 1; u++) {
          if (u < 0 || u >= w) continue;
          sum += in[v * w + u], count++;
        }
      }
      out[y * w + x] = sum / count;
    }
}
KERNEL void widest(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int dy = -3; dy <= 3; dy++)
        for (int dx = -3; dx <= 3; dx++)
          sum += in[MIN(MAX(y + dy, 0), h - 1) * w + MIN(MAX(x + dx, 0), w - 1)];
      out[y * w + x] = sum / 49;
    }
}
KERNEL void mirrored(int h, int w, short *out, const short *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int least = 32767;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -2; dx <= 2; dx++)
          least = MIN(least, in[reflect(y + dy, h) * w + reflect(x + dx, w)]);
      out[y * w + x] = least;
    }
}
KERNEL void bottom_up(size_t h, size_t w, uint8_t *out, const uint8_t *top, ptrdiff_t pitch) {
#pragma stencil
  for (size_t y = 0; y < h; y++) /* parallel */
    for (size_t x = 0; x < w; x++) {
      const uint8_t *row = top + (ptrdiff_t)y * pitch;
      out[y * w + x] = abs(row[x + 1 < w ? x + 1 : x] - row[x ? x - 1 : 0]);
    }
}
KERNEL void masked(unsigned h, unsigned w, unsigned mask, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (unsigned y = 0; y < h; y++) /* parallel */
    for (unsigned x = 0; x < w; x++)
      out[y * w + x] = (in[y * w + ((x - 1) & mask)] + in[y * w + ((x + 1) & mask)] + 1) / 2;
}
KERNEL void region(int h, int w, int left, int right, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = left; x < right; x++) {
      int sum = 0;
      for (int d = -2; d <= 2; d++) sum += (unsigned)(x + d) < (unsigned)w ? in[y * w + x + d] : 255;
      out[y * w + x] = sum / 5;
    }
}
// Any byte counts as that many neighbours, and the centre is read only for two.
KERNEL void life(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      int n = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          if (dx || dy) n += in[(y + dy + h) % h * w + (x + dx + w) % w];
      out[y * w + x] = n == 3 || (n == 2 && in[y * w + x]);
    }
}

int main(void) {
  for (int w = 1; w < 300; w += 1 + w / 4) {
    int h = 1 + w * 5 % 11, n = h * w, mask = (1 << (31 - __builtin_clz(w))) - 1;
    uint8_t *in = bytes(n), *out = bytes(n);
    short *deep = shorts(n), *deep_out = shorts(n);
    AFTER(skipped(h, w, out, in), out, n);
    AFTER(widest(h, w, out, in), out, n);
    AFTER(mirrored(h, w, deep_out, deep), deep_out, n);
    AFTER(bottom_up(h, w, out, in + n - w, -w), out, n);
    AFTER(masked(h, w, mask, out, in), out, n);
    AFTER(masked(h, w, w - 1, out, in), out, n);
    AFTER(region(h, w, w / 5, w - w % 3 / 2, out, in), out, n);
    for (int i = 0; i < n; i++) in[i] = in[i] < 150 ? 0 : in[i] < 230 ? 1 : in[i] % 2 ? 129 : 255;
    AFTER(life(h, w, out, in), out, n);
  }
}
