// Pointers and indices that branches bump are accelerated if they advance evenly.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

KERNEL uint8_t *on_each_side(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++) {
      if (x > 0 && in[-1] > in[0]) { *out++ = in[-1]; *out++ = *in++; continue; }
      switch (*in++ & 3) {
      case 0: out += 2; break;
      case 1: *out++ = 1, *out++ = 2; break;
      default: out[1] = 7, out += 2;
      }
    }
  return out;
}

KERNEL uint8_t *by_mode(int h, int w, int channels, int pad, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) { /* parallel */
    for (int x = 0; x < w; x++) {
      uint8_t v = *in++;
      *out++ = v;
      if (channels >= 3) *out++ = v / 2, *out++ = v / 3;
      if (channels == 4) *out++ = 255;
    }
    if (pad) out += pad;
  }
  return out;
}

KERNEL void by_rows(int h, int w, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    if (y == 0 || y == h - 1) for (int x = 0; x < w; x++) *out++ = 0;
    else for (int x = 0; x < w; x++) *out++ = in[y * w + x];
}

KERNEL int as_an_index(int n, int step, float *out, const float *in) {
  int k = n * step - 1;
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (in[i] > 1) out[k] = sqrtf(in[i]), k -= step;
    else out[k] = in[i] / 3, k = k - step + 1, k--;
  return k;
}

KERNEL int wraps(int n, int mode, int *out) {
  uint8_t k = 200;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (mode) out[i] = k, k += 7;
    else k -= 3;
  }
  return k;
}

KERNEL int compacts(int n, float *out, const float *in) {
  float *next = out;
#pragma stencil
  for (int i = 0; i < n; i++)
    if (in[i] > 1) *next++ = in[i]; /* warning: carried-value */
  return (int)(next - out);
}

// Every point writes one element unless the mode moves the pointer.
KERNEL void may_stand_still(int n, int moves, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: overlap */
    *out = in[i];
    if (moves) out++;
  }
}

int main(void) {
  int h = opaque(40), w = opaque(301), n = h * w;
  uint8_t *in = bytes(n), *out = bytes(2 * n);
  SHOW(on_each_side(h, w, out, in) - out);
  DIGEST(out, 2 * n);
  AFTER(by_rows(h, w, out, in), out, n);
  static const int channels[] = {1, 3, 4};
  for (int i = 0; i < 6; i++) {
    int size = (w * channels[i / 2] + i % 2 * 5) * h;
    out = bytes(size);
    SHOW(by_mode(h, w, channels[i / 2], i % 2 * 5, out, in) - out);
    DIGEST(out, size);
  }
  SHOW(by_mode(h, 0, 4, 1, out, in) - out);
  float *a = floats(n), *b = floats(3 * n);
  SHOW(as_an_index(n, opaque(3), b, a));
  DIGEST(b, 3 * n);
  int *marks = ints(n);
  SHOW(wraps(n, 0, marks)), SHOW(wraps(n, 1, marks));
  DIGEST(marks, n);
  SHOW(compacts(n, b, a));
  AFTER(may_stand_still(n, 0, b, a), b, n);
  AFTER(may_stand_still(n, 1, b, a), b, n);
}
