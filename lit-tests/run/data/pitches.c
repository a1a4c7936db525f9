// A window of a larger image, with another pitch for each array, one of them negative.
// RUN: %{compare} %s
#include "../Inputs/case.h"
KERNEL void edge(int h, int w, int *out, long out_pitch, const int *in, long in_pitch) {
#pragma stencil tile(8, 32)
  for (int y = 0; y < h; y++) /* parallel */
    for (int x = 0; x < w; x++)
      out[y * out_pitch + x] = in[(y + 1) * in_pitch + x + 1] - in[(y - 1) * in_pitch + x - 1];
}
int main(void) {
  int *in = ints(60 * 90), *out = ints(70 * 101);
  edge(58, 88, out + 3 * 101 + 5, 101, in + 91, 90);
  DIGEST(out, 70 * 101);
  edge(58, 88, out + 69 * 101, -101, in + 91, 90);
  DIGEST(out, 70 * 101);
}
