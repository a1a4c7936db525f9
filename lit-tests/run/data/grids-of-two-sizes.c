// Restriction and prolongation between grids of two sizes.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void cycle(int c, double coarse[c][c], double fine[2 * c][2 * c]) {
#pragma stencil
  {
    for (int i = 1; i < c; i++) /* parallel */
      for (int j = 1; j < c; j++)
        coarse[i][j] = 0.5 * fine[2 * i][2 * j] + 0.25 * (fine[2 * i - 1][2 * j] + fine[2 * i][2 * j + 1]);
    for (int i = 0; i < c - 1; i++) /* parallel */
      for (int j = 0; j < c - 1; j++) {
        fine[2 * i][2 * j] += coarse[i][j];
        fine[2 * i + 1][2 * j] += 0.5 * (coarse[i][j] + coarse[i + 1][j]);
        fine[2 * i][2 * j + 1] += 0.5 * (coarse[i][j] + coarse[i][j + 1]);
      }
  }
}
int main(void) {
  int c = opaque(43);
  double *coarse = doubles(c * c), *fine = doubles(4 * c * c);
  cycle(c, (void *)coarse, (void *)fine);
  DIGEST(coarse, c * c), DIGEST(fine, 4 * c * c);
}
