// Stores through an exclusive-or of the address or the subscript run in parallel if rows never meet.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#define AT(type, p, mask) (*(type *)((uintptr_t)(p) ^ (mask)))

#define INVERTS(name) KERNEL void name(int h, int w, int pitch, uint8_t *out, const uint8_t *in) { \
  _Pragma("stencil") for (int y = 0; y < h; y++) \
    for (int x = 0; x < w; x++) AT(uint8_t, out + y * pitch + x, 3) += 255 - in[y * w + x]; }
INVERTS(whole_words) /* threads */
INVERTS(odd_pitch) /* serial: line [0-9]+ */
INVERTS(rows_meet) /* serial: overlap */

KERNEL void halves(int h, int w, uint32_t **rows) {
#pragma stencil
  for (int y = 0; y < h; y++) /* threads */
    for (int x = 1; x < w; x++) AT(uint16_t, (uint16_t *)rows[y] + x, 2) = x * y;
}

KERNEL void subscripts(int h, int words, short *out, const short *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* threads */
    for (int x = 0; x < 2 * words - 1; x++) out[(y * 2 * words + x) ^ 1] = in[(y * 2 * words + x + 1) ^ 1];
}

// Each load starts at another place in its word.
KERNEL void slopes(int h, int w, int words, float *out, const uint8_t *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* threads */
    for (int x = 0; x < w; x++) {
      const uint8_t *at = in + y * words * 4 + x;
      out[y * w + x] = AT(uint8_t, at, 3) - AT(uint8_t, at + 1, 3);
      if (x % 50) out[y * w + x] += AT(uint8_t, at + 2, 3) * AT(uint8_t, at + 3, 3);
    }
}

int main(void) {
  int h = opaque(40), w = opaque(301), size = h * 304;
  uint8_t *in = bytes(size), *out = (uint8_t *)ints(size / 4);
  for (int first = 0; first < 4; first++) AFTER(whole_words(h, w, 304, out + first, in), out, size);
  AFTER(odd_pitch(h, w, 302, out, in), out, size);
  AFTER(rows_meet(h, w, 300, out, in), out, size);
  AFTER(halves(h, 151, (uint32_t **)rows_of((double *)out, h, 38)), out, size);
  float *out_floats = floats(h * w);
  AFTER(slopes(h, w, opaque(76), out_floats, out), out_floats, h * w);
  short *numbers = shorts(size);
  AFTER(subscripts(h, opaque(152), numbers, shorts(size)), numbers, size);
}
