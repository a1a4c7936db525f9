// A guarded load of a byte is not made early if a store comes first, which it might have to see.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
KERNEL void one_side(int n, uint8_t *copy, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n - 1; i++) { /* parallel */
    copy[i] = in[i];
    if (in[i] & 1) out[i] = in[i + 1];
  }
}
KERNEL void both_sides(int n, uint8_t *copy, uint8_t *out, const uint8_t *in) {
#pragma stencil
  for (int i = 0; i < n - 2; i++) { /* parallel */
    copy[i] = in[i] + in[i + 2];
    if (copy[i] & 1) out[i] = in[i + 1];
  }
}
int main(void) {
  int n = opaque(300);
  uint8_t *copy = bytes(n), *out = bytes(n), *in = bytes(n);
  AFTER(one_side(n, copy, out, in), out, n);
  AFTER(both_sides(n, copy, out, in), out, n);
}
