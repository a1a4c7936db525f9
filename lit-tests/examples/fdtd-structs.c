/* 3-D FDTD as it was tuned for old compilers: a global struct, one routine for all six components,
 * and pointers that are bumped along the rows. */
// RUN: %{compare} %s -I%{root}/examples
#include "example.h"

typedef float real;

struct space {
  unsigned n[3];
  long stride[3];
  real *e[3], *h[3];
  real *e_gain, *h_gain;
} world;

/* f += gain * (the difference of a over sa - the difference of b over sb), inside the walls. */
static void add_curl(const struct space *s, real *f, const real *gain, const real *a, long sa,
                     const real *b, long sb) {
  unsigned x, y;

  for (x = 1; x != s->n[0] - 1; ++x) {
    for (y = 1; y != s->n[1] - 1; ++y) {
      long row = x * s->stride[0] + y * s->stride[1] + 1;
      real *pf = f + row, *end = pf + s->n[2] - 2;
      const real *pg = gain + row, *pa = a + row, *pb = b + row;
      while (pf < end) {
        *pf++ += *pg++ * ((pa[sa] - *pa) - (pb[sb] - *pb));
        pa++;
        pb++;
      }
    }
  }
}

void run(int steps) {
  int c, c1, c2;

#pragma stencil
  while (steps--) {
    for (c = 0; c < 3; c++) { /* parallel */
      c1 = (c + 1) % 3;
      c2 = (c + 2) % 3;
      add_curl(&world, world.h[c], world.h_gain, world.e[c1], world.stride[c2], world.e[c2],
               world.stride[c1]);
    }
    for (c = 0; c < 3; c++) { /* parallel */
      c1 = (c + 1) % 3;
      c2 = (c + 2) % 3;
      add_curl(&world, world.e[c], world.e_gain, world.h[c1], -world.stride[c2], world.h[c2],
               -world.stride[c1]);
    }
  }
}

int main(int argc, char **argv) {
  size_t cells, i, middle;
  int c;

  world.n[0] = argument(argc, argv, 1, 3, 13);
  world.n[1] = world.n[0] + 6;
  world.n[2] = world.n[0] + 24;
  world.stride[2] = 1;
  world.stride[1] = world.n[2];
  world.stride[0] = world.n[1] * world.n[2];
  cells = world.n[0] * world.stride[0];
  world.e_gain = allocate(8 * cells, sizeof(real));
  world.h_gain = world.e_gain + cells;
  for (c = 0; c < 3; c++) {
    world.e[c] = world.e_gain + (2 + c) * cells;
    world.h[c] = world.e_gain + (5 + c) * cells;
  }
  for (i = 0; i < cells; i++) {
    world.e_gain[i] = i % world.n[2] > 20 ? 0.2f : 0.5f;
    world.h_gain[i] = 0.5f;
  }
  middle = cells / 2;
  world.e[2][middle] = 1;

  run(20);
  printf("Ez at the source %.9g\n", world.e[2][middle]);
  print_checksum("the fields", world.e[0], 6 * cells * sizeof(real));
  return 0;
}
