/* Rain falls through each column of an atmosphere: a recurrence down the levels, with branches. */
#include "../speed.h"
#define AT(k, j, i) (((size_t)(k) * ny + (j)) * nx + (i))
KERNEL void rain(int nz, int ny, int nx, float *vapour, float *heat, const float *limit, float *ground) {
  int i, j, k;
  float flux, excess;
#pragma stencil
#pragma omp parallel for private(i, k, flux, excess)
  for (j = 0; j < ny; j++)
    for (i = 0; i < nx; i++) {
      flux = 0;
      for (k = nz - 1; k >= 0; k--) {
        excess = vapour[AT(k, j, i)] - limit[k] * heat[AT(k, j, i)];
        if (excess > 0) {
          flux += 0.1f * excess;
          vapour[AT(k, j, i)] -= 0.1f * excess;
          heat[AT(k, j, i)] += 0.01f * excess;
        } else if (flux > 0) {
          float dried = fminf(flux, -0.05f * excess);
          flux -= dried;
          vapour[AT(k, j, i)] += dried;
        }
      }
      ground[j * nx + i] += flux;
    }
}
int main(void) {
  int nz = opaque(40), ny = scaled(120, 2), nx = scaled(150, 2);
  float *vapour = floats(nz * ny * nx), *heat = floats(nz * ny * nx + 7) + 7, *limit = floats(nz), *ground = floats(ny * nx);
  TIME(30, rain(nz, ny, nx, vapour, heat, limit, ground), vapour, nz * ny * nx);
}
