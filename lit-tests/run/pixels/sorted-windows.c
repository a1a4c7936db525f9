// A window in a local array is sorted in registers, by whichever method.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#define CLAMP(i, n) ((i) < 0 ? 0 : (i) >= (n) ? (n) - 1 : (i))
#define EACH_WINDOW(type, sort) \
  for (int y = 0; y < h; y++) \
    for (int x = 0; x < w; x++) { \
      type s[9], t; \
      int n = 0; \
      for (int dy = -1; dy <= 1; dy++) \
        for (int dx = -1; dx <= 1; dx++) s[n++] = in[CLAMP(y + dy, h) * w + CLAMP(x + dx, w)]; \
      sort \
      out[y * w + x] = s[4]; \
    }
#define SWAP(a, b) t = s[a], s[a] = s[b], s[b] = t
#define BY_SWAPS \
  for (int k = 1; k < 9; k++) \
    for (int q = k; q > 0 && s[q - 1] > s[q]; q--) SWAP(q, q - 1);
#define BY_SHIFTS \
  for (int k = 1; k < 9; k++) { \
    int q = k - 1; \
    t = s[k]; \
    while (q >= 0 && s[q] > t) s[q + 1] = s[q], q--; \
    s[q + 1] = t; \
  }
#define BY_BUBBLES \
  for (int k = 0; k < 8; k++) \
    for (int q = 0; q < 8 - k; q++) \
      if (s[q] > s[q + 1]) SWAP(q, q + 1);
#define BY_SELECTION \
  for (int k = 0; k < 5; k++) { \
    int least = k; \
    for (int q = k + 1; q < 9; q++) \
      if (s[q] < s[least]) least = q; \
    SWAP(k, least); \
  }

KERNEL void swaps(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  EACH_WINDOW(uint8_t, BY_SWAPS) /* parallel */
}
KERNEL void shifts(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  EACH_WINDOW(int, BY_SHIFTS) /* parallel */
}
KERNEL void bubbles(int h, int w, short *out, const short *in) {
#pragma stencil
  EACH_WINDOW(short, BY_BUBBLES) /* parallel */
}
KERNEL void selection(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  EACH_WINDOW(uint8_t, BY_SELECTION) /* parallel */
}
// A NaN stops an insertion where it stands.
KERNEL void unordered(int h, int w, float *out, const float *in) {
#pragma stencil
  EACH_WINDOW(float, BY_SHIFTS) /* parallel */
}

int main(void) {
  for (int w = 1; w < 200; w += 1 + w / 2) {
    int h = 1 + w % 7, n = h * w;
    uint8_t *in = bytes(n), *out = bytes(n);
    short *deep = shorts(n), *deep_out = shorts(n);
    float *real = floats(n), *real_out = floats(n);
    for (int i = 0; i < n; i += 5) real[i] = NAN;
    AFTER(swaps(h, w, out, in), out, n);
    AFTER(shifts(h, w, out, in), out, n);
    AFTER(bubbles(h, w, deep_out, deep), deep_out, n);
    AFTER(selection(h, w, out, in), out, n);
    AFTER(unordered(h, w, real_out, real), real_out, n);
  }
}
