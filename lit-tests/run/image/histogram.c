// A histogram of interleaved colour pixels, then a look-up table indexed from its middle.
// RUN: %{compare} %s
#include "../Inputs/case.h"
struct rgb { uint8_t r, g, b; };
KERNEL void equalise(int n, struct rgb *p, const uint8_t *centre) {
  unsigned bins[256] = {0};
#pragma stencil
  for (int i = 0; i < n; i++) bins[(77 * p[i].r + 150 * p[i].g + 29 * p[i].b) >> 8]++; /* parallel */
  DIGEST(bins, 256);
#pragma stencil
  for (int i = 0; i < n; i++) p[i].g = centre[p[i].r - p[i].b]; /* parallel */
}
int main(void) {
  int n = opaque(50001);
  struct rgb *p = (struct rgb *)bytes(3 * n);
  equalise(n, p, bytes(511) + 255);
  DIGEST(p, n);
}
