/* An atmosphere's fluxes from fourth-order interpolation, with small arrays for each face. */
#include "../speed.h"
enum { FIELDS = 4, HALO = 2 };
int nx, nz;
double *background;
KERNEL void tendencies(double *state, double *flux, double *change, double viscosity) {
  int i, k, field, s;
  double r, u, w, t, window[4], third[FIELDS], value[FIELDS];
#pragma stencil
  {
#pragma omp parallel for private(i, field, s, r, u, w, t, window, third, value)
    for (k = 0; k < nz; k++)
      for (i = 0; i < nx + 1; i++) {
        for (field = 0; field < FIELDS; field++) {
          for (s = 0; s < 4; s++) window[s] = state[field * (nz + 2 * HALO) * (nx + 2 * HALO) + (k + HALO) * (nx + 2 * HALO) + i + s];
          value[field] = -window[0] / 12 + 7 * window[1] / 12 + 7 * window[2] / 12 - window[3] / 12;
          third[field] = -window[0] + 3 * window[1] - 3 * window[2] + window[3];
        }
        r = value[0] + background[k + HALO], u = value[1] / r, w = value[2] / r, t = value[3] / r;
        flux[0 * (nz + 1) * (nx + 1) + k * (nx + 1) + i] = r * u - viscosity * third[0];
        flux[1 * (nz + 1) * (nx + 1) + k * (nx + 1) + i] = r * u * u + 27.5 * pow(r * t, 1.4) - viscosity * third[1];
        flux[2 * (nz + 1) * (nx + 1) + k * (nx + 1) + i] = r * u * w - viscosity * third[2];
        flux[3 * (nz + 1) * (nx + 1) + k * (nx + 1) + i] = r * u * t - viscosity * third[3];
      }
#pragma omp parallel for private(k, i)
    for (field = 0; field < FIELDS; field++)
      for (k = 0; k < nz; k++)
        for (i = 0; i < nx; i++)
          change[field * nz * nx + k * nx + i] = -(flux[field * (nz + 1) * (nx + 1) + k * (nx + 1) + i + 1] - flux[field * (nz + 1) * (nx + 1) + k * (nx + 1) + i]) / 50;
  }
}
int main(void) {
  nx = scaled(400, 2), nz = scaled(200, 2), background = doubles(nz + 4);
  double *state = doubles(4 * (nx + 4) * (nz + 4)), *flux = doubles(4 * (nx + 1) * (nz + 1)), *change = doubles(4 * nx * nz);
  TIME(20, tendencies(state, flux, change, 0.01), change, 4 * nx * nz);
}
