// A window copied to a local array and sorted.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void median(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 1; y < h - 1; y++) /* parallel */
    for (int x = 1; x < w - 1; x++) {
      uint8_t s[9];
      for (int k = 0; k < 9; k++) s[k] = in[(y + k / 3 - 1) * w + x + k % 3 - 1];
      for (int k = 1; k < 9; k++)
        for (int q = k; q > 0 && s[q - 1] > s[q]; q--) {
          uint8_t t = s[q];
          s[q] = s[q - 1], s[q - 1] = t;
        }
      out[y * w + x] = s[4];
    }
}
int main(void) {
  int h = opaque(53), w = opaque(131);
  uint8_t *in = bytes(h * w), *out = bytes(h * w);
  median(h, w, out, in);
  DIGEST(out, h * w);
}
