// Rows start at every place in a chunk, and the arrays end at an unmapped page. A group's loads of
// a dense row are vectors, also inside a clamped picture.
// RUN: %{compare} %s --targets spirv:amd
// RUN: rm -rf %t && %{stencil} -O2 -c %s -o %t.o -fplugin-arg-stencil-targets=nvptx -fplugin-arg-stencil-dump=%t
// RUN: grep -lE 'ld.global(.nc)?.v(4.[bu]32|2.[bu]64)' %t/*[0-9].sm_50.ptx | count 4
#include "../Inputs/case.h"
#define WINDOW(name, type) \
  KERNEL void name(int n, int m, int pitch, const type *in, type *out) { \
    _Pragma("stencil") for (int i = 0; i < n - 2; i++) for (int j = 0; j < m - 3; j++) \
      out[i * m + j] = (type)(in[i * pitch + j] + in[(i + 2) * pitch + j + 3] - in[(i + 1) * pitch + j + 1]); \
  }
WINDOW(of_bytes, uint8_t) /* parallel */
WINDOW(of_floats, float) /* parallel */
WINDOW(of_doubles, double) /* parallel */
KERNEL void clamped(int n, int m, int pitch, const short *in, short *out) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++)
      out[i * m + j] = (short)(in[(i ? i - 1 : 0) * pitch + (j < m - 1 ? j + 1 : j)] ^ in[i * pitch + (j ? j - 1 : 0)]);
}
#define TRY(function, make, type) { \
    int size = (n - 1) * pitch + m; \
    type *in = make(size), *out = make(n * m); \
    AFTER(function(n, m, pitch, in, out), out, n * m); \
    AFTER(function(n, m, -pitch, in + size - m, out), out, n * m); \
  }
int main(void) {
  for (int m = 4; m < 500; m = 3 * m + 1) {
    int n = opaque(35), pitch = m + m % 3;
    TRY(of_bytes, bytes, uint8_t) TRY(of_floats, floats, float) TRY(of_doubles, doubles, double) TRY(clamped, shorts, short)
  }
}
