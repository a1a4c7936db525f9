/* D2Q9 flow through a periodic porous medium: an array of cell structs inside a lattice struct,
 * with accessor functions, wrapped neighbours and a bumped output pointer. */
// RUN: %{compare} %s -I%{root}/examples
#include "example.h"

#define NDIR 9

typedef struct {
  double f[NDIR];
} Cell;

typedef struct {
  int width, height;
  double omega, gravity;
  Cell *cells, *spare;
  char *rock;
} Lattice;

static const int dir[NDIR][2] = {{0, 0}, {1, 0},  {0, 1},   {-1, 0}, {0, -1},
                                 {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
static const int opposite[NDIR] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const double weight[NDIR] = {4. / 9,  1. / 9,  1. / 9,  1. / 9, 1. / 9,
                                    1. / 36, 1. / 36, 1. / 36, 1. / 36};

static Cell *cell_at(const Lattice *lat, int x, int y) {
  return &lat->cells[(y + lat->height) % lat->height * lat->width + (x + lat->width) % lat->width];
}

static int is_rock(const Lattice *lat, int x, int y) {
  return lat->rock[y * lat->width + x];
}

static double equilibrium(int d, double rho, double ux, double uy) {
  double cu = 3 * (dir[d][0] * ux + dir[d][1] * uy);
  return weight[d] * rho * (1 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy));
}

void lattice_step(Lattice *lat) {
  Cell *out = lat->spare;
  double in[NDIR], rho, ux, uy;
  int x, y, d;

#pragma stencil
  for (y = 0; y < lat->height; ++y) { /* parallel */
    for (x = 0; x < lat->width; ++x, ++out) {
      rho = ux = uy = 0;
      for (d = 0; d < NDIR; ++d) {
        in[d] = cell_at(lat, x - dir[d][0], y - dir[d][1])->f[d];
        rho += in[d];
        ux += dir[d][0] * in[d];
        uy += dir[d][1] * in[d];
      }
      if (is_rock(lat, x, y)) {
        for (d = 0; d < NDIR; ++d)
          out->f[d] = in[opposite[d]];
      } else {
        ux = ux / rho + lat->gravity / lat->omega;
        uy = uy / rho;
        for (d = 0; d < NDIR; ++d)
          out->f[d] = in[d] + lat->omega * (equilibrium(d, rho, ux, uy) - in[d]);
      }
    }
  }
  out = lat->cells;
  lat->cells = lat->spare;
  lat->spare = out;
}

int main(int argc, char **argv) {
  Lattice *lat = allocate(1, sizeof *lat);
  int count, i, d;

  lat->width = argument(argc, argv, 1, 20, 53);
  lat->height = lat->width - 16;
  lat->omega = 1.2;
  lat->gravity = 1e-4;
  count = lat->width * lat->height;
  lat->cells = allocate(count, sizeof(Cell));
  lat->spare = allocate(count, sizeof(Cell));
  lat->rock = allocate(count, 1);
  for (i = 0; i < count; ++i) {
    lat->rock[i] = i * i % 23 < 3;
    for (d = 0; d < NDIR; ++d)
      lat->cells[i].f[d] = equilibrium(d, 1, 0, 0);
  }

  for (i = 0; i < 15; ++i)
    lattice_step(lat);
  printf("flow at one cell %.17g\n", cell_at(lat, 3, 0)->f[1] - cell_at(lat, 3, 0)->f[3]);
  print_checksum("cells", lat->cells, count * sizeof(Cell));
  return 0;
}
