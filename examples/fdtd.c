/* Maxwell's equations in a metal box that holds a lossy dielectric ball, by the finite-difference
 * time-domain method on Yee's staggered grid. A dipole drives it and a probe listens.
 *
 * Style: global pointers and sizes, one macro for each field, one loop nest for each component.
 *
 *   usage: fdtd [cells per side] [steps] */
#include "example.h"

#include <math.h>

static int size_x, size_y, size_z;
static double *ex, *ey, *ez, *hx, *hy, *hz;
static double *decay, *gain; /* the material: E = decay * E + gain * curl H */
static double courant = 0.55;

#define INDEX(i, j, k) (((i) * size_y + (j)) * size_z + (k))
#define Ex(i, j, k) ex[INDEX(i, j, k)]
#define Ey(i, j, k) ey[INDEX(i, j, k)]
#define Ez(i, j, k) ez[INDEX(i, j, k)]
#define Hx(i, j, k) hx[INDEX(i, j, k)]
#define Hy(i, j, k) hy[INDEX(i, j, k)]
#define Hz(i, j, k) hz[INDEX(i, j, k)]
#define Decay(i, j, k) decay[INDEX(i, j, k)]
#define Gain(i, j, k) gain[INDEX(i, j, k)]

static void update_magnetic(void) {
  int i, j, k;

  /* Hx */
  for (i = 0; i < size_x; i++)
    for (j = 0; j < size_y - 1; j++)
      for (k = 0; k < size_z - 1; k++)
        Hx(i, j, k) += courant * (Ey(i, j, k + 1) - Ey(i, j, k) - Ez(i, j + 1, k) + Ez(i, j, k));
  /* Hy */
  for (i = 0; i < size_x - 1; i++)
    for (j = 0; j < size_y; j++)
      for (k = 0; k < size_z - 1; k++)
        Hy(i, j, k) += courant * (Ez(i + 1, j, k) - Ez(i, j, k) - Ex(i, j, k + 1) + Ex(i, j, k));
  /* Hz */
  for (i = 0; i < size_x - 1; i++)
    for (j = 0; j < size_y - 1; j++)
      for (k = 0; k < size_z; k++)
        Hz(i, j, k) += courant * (Ex(i, j + 1, k) - Ex(i, j, k) - Ey(i + 1, j, k) + Ey(i, j, k));
}

/* The components along the walls stay zero. */
static void update_electric(void) {
  int i, j, k;
  double curl;

  /* Ex */
  for (i = 0; i < size_x - 1; i++)
    for (j = 1; j < size_y - 1; j++)
      for (k = 1; k < size_z - 1; k++) {
        curl = Hz(i, j, k) - Hz(i, j - 1, k) - Hy(i, j, k) + Hy(i, j, k - 1);
        Ex(i, j, k) = Decay(i, j, k) * Ex(i, j, k) + Gain(i, j, k) * curl;
      }
  /* Ey */
  for (i = 1; i < size_x - 1; i++)
    for (j = 0; j < size_y - 1; j++)
      for (k = 1; k < size_z - 1; k++) {
        curl = Hx(i, j, k) - Hx(i, j, k - 1) - Hz(i, j, k) + Hz(i - 1, j, k);
        Ey(i, j, k) = Decay(i, j, k) * Ey(i, j, k) + Gain(i, j, k) * curl;
      }
  /* Ez */
  for (i = 1; i < size_x - 1; i++)
    for (j = 1; j < size_y - 1; j++)
      for (k = 0; k < size_z - 1; k++) {
        curl = Hy(i, j, k) - Hy(i - 1, j, k) - Hx(i, j, k) + Hx(i, j - 1, k);
        Ez(i, j, k) = Decay(i, j, k) * Ez(i, j, k) + Gain(i, j, k) * curl;
      }
}

static void simulate(int steps, double *probe) {
  int t;
  double phase;

#pragma stencil
  for (t = 0; t < steps; t++) {
    update_magnetic();
    update_electric();
    phase = (t - 12) / 4.0;
    Ez(size_x / 3, size_y / 2, size_z / 2) -= phase * exp(-phase * phase);
    probe[t] = Ez(size_x / 3 + 2, size_y / 2 + 1, size_z / 2);
  }
}

static void place_ball(void) {
  int i, j, k, inside;
  double dx, dy, dz, permittivity, loss;

  for (i = 0; i < size_x; i++)
    for (j = 0; j < size_y; j++)
      for (k = 0; k < size_z; k++) {
        dx = i - 0.6 * size_x;
        dy = j - 0.5 * size_y;
        dz = k - 0.5 * size_z;
        inside = dx * dx + dy * dy + dz * dz < size_x * size_x / 24.5;
        permittivity = inside ? 4 : 1;
        loss = inside ? 0.01 : 0;
        Decay(i, j, k) = (1 - loss) / (1 + loss);
        Gain(i, j, k) = courant / permittivity / (1 + loss);
      }
}

int main(int argc, char **argv) {
  double **fields[] = {&ex, &ey, &ez, &hx, &hy, &hz, &decay, &gain};
  int steps, field, t;
  size_t cells, at;
  double *probe, start, loudest = 0, energy = 0;

  size_x = size_y = size_z = argument(argc, argv, 1, 6, 100);
  steps = argument(argc, argv, 2, 1, 150);
  cells = (size_t)size_x * size_y * size_z;
  for (field = 0; field < 8; field++)
    *fields[field] = allocate(cells, sizeof(double));
  probe = allocate(steps, sizeof(double));
  place_ball();

  start = seconds_now();
  simulate(steps, probe);
  print_seconds_since(start);

  for (t = 0; t < steps; t++)
    loudest = fmax(loudest, fabs(probe[t]));
  for (at = 0; at < cells; at++)
    energy += 0.5 * (hx[at] * hx[at] + hy[at] * hy[at] + hz[at] * hz[at]);
  printf("largest field at the probe %.17g, magnetic energy %.17g\n", loudest, energy);
  print_checksum("the probe", probe, steps * sizeof(double));
  print_checksum("Ex", ex, cells * sizeof(double));
  print_checksum("Ey", ey, cells * sizeof(double));
  print_checksum("Ez", ez, cells * sizeof(double));
  for (field = 0; field < 8; field++)
    free(*fields[field]);
  free(probe);
  return 0;
}
