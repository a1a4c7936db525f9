// A three-level pointer table whose indices start at one.
// RUN: %{compare} %s
#include "../Inputs/case.h"
static float ***tensor(int nz, int ny, int nx) {
  float ***planes = malloc((nz + 1) * sizeof *planes), **rows = malloc((nz * ny + 1) * sizeof *rows);
  float *cells = floats(nz * ny * nx + 1);
  for (int z = 0; z < nz; z++) planes[z + 1] = rows + z * ny;
  for (int r = 0; r < nz * ny; r++) rows[r + 1] = cells + r * nx;
  return planes;
}
int NZ, NY, NX;
KERNEL void curl(float ***v, float ***s) {
  int i, j, k;
  float dx, dz;
#pragma stencil
  for (k = 2; k <= NZ - 1; k++) /* parallel */
    for (j = 1; j <= NY; j++)
      for (i = 2; i <= NX - 1; i++) {
        dx = s[k][j][i + 1] - s[k][j][i - 1];
        dz = s[k + 1][j][i] - s[k - 1][j][i];
        v[k][j][i] += dx * 0.5 - dz;
      }
}
int main(void) {
  NZ = opaque(19), NY = opaque(27), NX = opaque(43);
  float ***v = tensor(NZ, NY, NX), ***s = tensor(NZ, NY, NX);
  curl(v, s);
  digest("v", &v[1][1][1], NZ * NY * NX * sizeof(float));
}
