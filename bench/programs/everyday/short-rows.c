/* Nine weights a cell, innermost, on a long list of cells. */
#include "../speed.h"
KERNEL void relax(int cells, int q, float omega, float *f, const float *target) {
  PARALLEL
  for (int c = 0; c < cells; c++)
    for (int k = 0; k < q; k++) f[c * q + k] += omega * (target[c * q + k] - f[c * q + k]);
}
int main(void) {
  int cells = scaled(40000, 1), q = opaque(9);
  float *f = floats(cells * q), *target = floats(cells * q);
  TIME(1500, relax(cells, q, 0.001f * opaque(1), f, target), f, cells * q);
}
