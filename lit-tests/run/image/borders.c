// Clamp, wrap, mirror and constant borders, written as people write them; also on images smaller than the window.
// RUN: %{compare} %s
#include "../Inputs/case.h"
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }
static int wrap(int i, int n) { return (i + 2 * n) % n; }
static int mirror(int i, int n) { return i < 0 ? -i - 1 : i >= n ? 2 * n - 1 - i : i; }
#define BOX(pixel) \
  for (int x = 0; x < w; x++) { \
    int sum = 0; \
    for (int v = y - 2; v <= y + 2; v++) \
      for (int u = x - 2; u <= x + 2; u++) sum += pixel; \
    out[y * w + x] += sum / 25; \
  }
KERNEL void blur(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) BOX(in[clamp(v, h) * w + clamp(u, w)]) /* parallel */
#pragma stencil
  for (int y = 0; y < h; y++) BOX(in[wrap(v, h) * w + wrap(u, w)]) /* parallel */
#pragma stencil
  for (int y = 0; y < h; y++) BOX(in[mirror(v, h) * w + mirror(u, w)]) /* parallel */
#pragma stencil
  for (int y = 0; y < h; y++) BOX((v < 0 || v >= h || u < 0 || u >= w ? 77 : in[v * w + u])) /* parallel */
}
int main(void) {
  for (int w = 2; w < 200; w += 1 + w / 3) {
    int h = 2 + w * 5 % 61;
    uint8_t *in = bytes(h * w), *out = bytes(h * w);
    blur(h, w, out, in);
    DIGEST(out, h * w);
  }
}
