/* Advection on a staggered grid as translated Fortran has it: donors chosen by subscript, and a limiter. */
#include "../speed.h"
#define AT(j, k) (((k) - (y_min - 2)) * (x_max + 5) + (j) - (x_min - 2))
#define MIN(a, b) ((a) >= (b) ? (b) : (a))
KERNEL void advect(int *xmin, int *xmax, int *ymin, int *ymax, double *width, double *volume, double *flow, double *density, double *flux) {
  int x_min = *xmin, x_max = *xmax, y_min = *ymin, y_max = *ymax, j, k, upwind, donor, downwind, other;
  double share, far, near, limiter;
#pragma stencil
#pragma omp parallel for private(j, upwind, donor, downwind, other, share, far, near, limiter)
  for (k = y_min; k <= y_max; k++)
    for (j = x_min; j <= x_max + 1; j++) {
      if (flow[AT(j, k)] > 1.0) upwind = j - 2, donor = j - 1, downwind = j, other = donor;
      else upwind = MIN(j + 1, x_max + 2), donor = j, downwind = j - 1, other = upwind;
      share = fabs(flow[AT(j, k)]) / volume[AT(donor, k)];
      far = density[AT(donor, k)] - density[AT(upwind, k)];
      near = density[AT(downwind, k)] - density[AT(donor, k)];
      if (far * near > 0.0)
        limiter = (1.0 - share) * copysign(1.0, near) *
                  MIN(fabs(far), MIN(fabs(near), ((1 + share) * width[j + 1] / width[other + 1] * fabs(far) + (2 - share) * fabs(near)) / 6));
      else limiter = 0.0;
      flux[AT(j, k)] = flow[AT(j, k)] * (density[AT(donor, k)] + limiter);
    }
}
int main(void) {
  int one = opaque(1), n = scaled(480, 2), size = (n + 5) * (n + 5);
  double *width = doubles(n + 5), *volume = doubles(size), *flow = doubles(size), *density = doubles(size), *flux = doubles(size);
  for (int i = 0; i < size; i++) flow[i] = 1 + 0.3 * sin(0.05 * i), density[i] = 2 + sin(0.03 * i) + 0.01 * density[i];
  TIME(60, advect(&one, &n, &one, &n, width, volume, flow, density, flux), flux, size);
}
