// Arithmetic that just fits narrow lanes, or just does not, on all pairs of bytes and on the extreme
// shorts. A row's last vector may overlap the one before, but not in place.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
static int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }
#define MAP(name, from, to, value) \
  KERNEL void name(int n, to *out, const from *p, const from *q) { \
    _Pragma("stencil") for (int i = 0; i < n; i++) { \
      int a = p[i], b = q[i]; \
      out[i] = value; \
    } \
  }
MAP(fits_signed, uint8_t, uint8_t, clamp(128 * a + 127 - 128 * b, 0, 255)) /* parallel */
MAP(exceeds_signed, uint8_t, uint8_t, clamp(128 * a + 128 - 128 * b, 0, 255)) /* parallel */
MAP(fits_unsigned, uint8_t, uint8_t, (a * b + 2 * a) / 257) /* parallel */
MAP(exceeds_unsigned, uint8_t, uint8_t, (a * b + 2 * a + 1) / 259) /* parallel */
MAP(rounds_to_zero, uint8_t, int, (a - 3 * b) / 7 + (a - b) % 5 + ((b - a) >> 2)) /* parallel */
MAP(stops_counting, uint8_t, uint8_t, (a + b == 254) + 2 * (a + b > 3)) /* parallel */
MAP(keeps_counting, uint8_t, uint8_t, a + b == 255 || a + b == 256) /* parallel */
MAP(magnitudes, int8_t, short, abs(a) + abs(256 * b) / 3 + ((unsigned)a < (unsigned)b)) /* parallel */
MAP(small_quotient, uint8_t, int, b == 100 ? 0 : (8191 * a - 1048575) / (b - 100)) /* parallel */
MAP(large_quotient, uint16_t, int, (65537u * a) / (b + 1u) + (32767 * a) / ~b) /* parallel */
MAP(middle_bits, uint16_t, uint8_t, (6 * a + 4 * b + 128) / 256) /* parallel */
MAP(deep_sum, short, short, clamp(a + b, -32768, 32767) ^ (a > b ? a : b)) /* parallel */

int main(void) {
  int n = opaque(65536 + 19);
  uint8_t *a = bytes(n), *b = bytes(n), *out = bytes(n);
  short *c = shorts(n), *d = shorts(n), *deep = shorts(n);
  int *wide = ints(n);
  for (int i = 0; i < n; i++) {
    a[i] = i, b[i] = i >> 8, c[i] = i;
    d[i] = i % 5 == 0 ? -32768 : i % 5 == 1 ? 32767 : i % 5 == 2 ? -1 : d[i];
  }
  AFTER(fits_signed(n, out, a, b), out, n);
  AFTER(exceeds_signed(n, out, a, b), out, n);
  AFTER(fits_unsigned(n, out, a, b), out, n);
  AFTER(exceeds_unsigned(n, out, a, b), out, n);
  AFTER(rounds_to_zero(n, wide, a, b), wide, n);
  AFTER(stops_counting(n, out, a, b), out, n);
  AFTER(keeps_counting(n, out, a, b), out, n);
  AFTER(magnitudes(n, deep, (int8_t *)a, (int8_t *)b), deep, n);
  AFTER(small_quotient(n, wide, a, b), wide, n);
  AFTER(large_quotient(n, wide, (uint16_t *)c, (uint16_t *)d), wide, n);
  AFTER(middle_bits(n, out, (uint16_t *)c, (uint16_t *)d), out, n);
  AFTER(deep_sum(n, deep, c, d), deep, n);
  for (n = 1; n < 200; n += 3) {
    a = bytes(n), b = bytes(n), out = bytes(n);
    AFTER(fits_unsigned(n, out, a, b), out, n);
    AFTER(fits_unsigned(n, b, a, b), b, n);
  }
}
