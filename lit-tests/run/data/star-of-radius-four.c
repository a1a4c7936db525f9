// Variable-length arrays, 25 points, a coefficient field and an in-place output.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#define RING(r) (p[z - r][y][x] + p[z + r][y][x] + p[z][y - r][x] + p[z][y + r][x] + p[z][y][x - r] + p[z][y][x + r])
KERNEL void wave(int nz, int ny, int nx, float q[nz][ny][nx], float p[nz][ny][nx], float c[nz][ny][nx]) {
#pragma stencil
  for (int z = 4; z < nz - 4; z++) /* parallel */
    for (int y = 4; y < ny - 4; y++)
      for (int x = 4; x < nx - 4; x++)
        q[z][y][x] = 2 * p[z][y][x] - q[z][y][x] +
                     c[z][y][x] * (1.6f * RING(1) - 0.2f * RING(2) + 0.025f * RING(3) - 0.002f * RING(4));
}
int main(void) {
  int nz = opaque(29), ny = opaque(41), nx = opaque(77), n = nz * ny * nx;
  float *p = floats(n), *q = floats(n), *c = floats(n);
  wave(nz, ny, nx, (void *)q, (void *)p, (void *)c);
  DIGEST(q, n);
}
