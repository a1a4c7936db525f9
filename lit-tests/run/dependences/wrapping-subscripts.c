// A narrow subscript is a line only until it wraps. Past that, points collide.
// RUN: %{compare} %s
#include "../Inputs/case.h"

#define SWEEP(name, type) \
  KERNEL void name(int n, int first, double *b, const double *a) { \
    _Pragma("stencil") for (int i = 0; i < n; i++) b[(type)(first + i)] = b[(type)(first + i)] / 3 + a[i]; \
  }
SWEEP(within_a_short, unsigned short) /* parallel */
SWEEP(past_a_byte, unsigned char) /* serial: wraps around */
SWEEP(past_a_signed_short, short) /* serial: wraps around */

int main(void) {
  int n = opaque(200000);
  double *a = doubles(n), *b = doubles(n + 65536);
  AFTER(within_a_short(60000, opaque(5536), b, a), b, n);
  AFTER(past_a_byte(n, opaque(7), b, a), b, n);
  AFTER(past_a_signed_short(n, opaque(-9), b + 32768, a), b, n);
}
