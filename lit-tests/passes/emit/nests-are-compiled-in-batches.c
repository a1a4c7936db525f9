// More nests than a batch holds. The last has the kernels of the first, which an earlier batch built.
// RUN: %{compare} %s --targets nvptx
// RUN: %{stencil} -O2 -c %s -o %t.o -fplugin-arg-stencil-targets=none
// RUN: llvm-nm %t.o | grep '_baseline$' | count 20
#include "../../run/Inputs/case.h"
#define SCALE(name, factor) \
  KERNEL void name(int n, const int *in, int *out) { \
    _Pragma("stencil") for (int i = 0; i < n; i++) out[i] = in[i] * factor; \
  }
#define EACH(DO) \
  DO(a, 3) DO(b, 4) DO(c, 5) DO(d, 6) DO(e, 7) DO(f, 8) DO(g, 9) DO(h, 10) DO(j, 11) DO(k, 12) \
  DO(l, 13) DO(m, 14) DO(o, 15) DO(p, 16) DO(q, 17) DO(r, 18) DO(s, 19) DO(t, 20) DO(u, 21)
static inline __attribute__((always_inline)) void negate(int n, const int *in, int *out) {
#pragma stencil
  for (int i = 0; i < n; i++) out[i] = -in[i]; /* parallel */
}
KERNEL void first(int n, const int *in, int *out) { negate(n, in, out); }
EACH(SCALE) /* parallel */
KERNEL void last(int n, const int *in, int *out) { negate(n, in, out); }

int main(void) {
  int n = opaque(1000), *in = ints(n), *out = ints(n);
#define TRY(name, factor) AFTER(name(n, in, out), out, n);
  TRY(first, -1) EACH(TRY) TRY(last, -1)
}
