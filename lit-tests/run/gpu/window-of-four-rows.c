// A tile then has 67 rows. LLVM may merge the loads of their table into whole chunks, so it has 68.
// RUN: %{compare} %s --targets nvptx
// RUN: rm -rf %t && %{stencil} -O2 -fplugin-arg-stencil-targets=nvptx -fplugin-arg-stencil-dump=%t -c %s -o %t.o
// RUN: cat %t/*.ptx | FileCheck %s
// CHECK: skews[272]
#include "../Inputs/case.h"

#define CLAMP(i, n) ((i) < 0 ? 0 : (i) >= (n) ? (n) - 1 : (i))
#define AT(dy, dx) in[CLAMP(y + (dy), h) * w + CLAMP(x + (dx), w)]

KERNEL void blur(int h, int w, float *out, const float *in) {
#pragma stencil
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      out[y * w + x] = AT(-1, 0) + AT(0, -1) + AT(0, 1) + AT(1, 0) + AT(2, 0) + AT(2, 1);
}

int main(void) {
  int h = opaque(170), w = opaque(200);
  float *in = floats(h * w), *out = floats(h * w);
  AFTER(blur(h, w, out, in), out, h * w);
}
