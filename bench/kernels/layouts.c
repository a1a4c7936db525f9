// One Jacobi sweep in 2-D (5 points) or 3-D (7 points), written for three ways of holding a grid.
// All give the same bits.
//
//   usage: layouts flat|rows|struct 2|3 [points per side] [sweeps]
#include "examples/example.h"

#define KERNEL __attribute__((noinline)) static void

struct grid {
  int nz, ny, nx;
  double *cells;
  double **rows, ***planes;
};

KERNEL flat_2d(int ny, int nx, const double *restrict a, double *restrict b) {
#pragma stencil
  for (int y = 1; y < ny - 1; y++)
    for (int x = 1; x < nx - 1; x++) {
      int at = y * nx + x;
      b[at] = 0.2 * (a[at] + a[at - 1] + a[at + 1] + a[at - nx] + a[at + nx]);
    }
}

KERNEL rows_2d(int ny, int nx, double **a, double **b) {
#pragma stencil
  for (int y = 1; y < ny - 1; y++)
    for (int x = 1; x < nx - 1; x++)
      b[y][x] = 0.2 * (a[y][x] + a[y][x - 1] + a[y][x + 1] + a[y - 1][x] + a[y + 1][x]);
}

#define AT2(g, y, x) (g)->cells[(y) * (g)->nx + (x)]

KERNEL struct_2d(struct grid *a, struct grid *b) {
#pragma stencil
  for (int y = 1; y < a->ny - 1; y++)
    for (int x = 1; x < a->nx - 1; x++)
      AT2(b, y, x) = 0.2 * (AT2(a, y, x) + AT2(a, y, x - 1) + AT2(a, y, x + 1) + AT2(a, y - 1, x) +
                            AT2(a, y + 1, x));
}

KERNEL flat_3d(int nz, int ny, int nx, const double *restrict a, double *restrict b) {
#pragma stencil
  for (int z = 1; z < nz - 1; z++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++) {
        int at = (z * ny + y) * nx + x;
        b[at] = (1.0 / 7) * (a[at] + a[at - 1] + a[at + 1] + a[at - nx] + a[at + nx] +
                             a[at - ny * nx] + a[at + ny * nx]);
      }
}

KERNEL rows_3d(int nz, int ny, int nx, double ***a, double ***b) {
#pragma stencil
  for (int z = 1; z < nz - 1; z++)
    for (int y = 1; y < ny - 1; y++)
      for (int x = 1; x < nx - 1; x++)
        b[z][y][x] = (1.0 / 7) * (a[z][y][x] + a[z][y][x - 1] + a[z][y][x + 1] + a[z][y - 1][x] +
                                  a[z][y + 1][x] + a[z - 1][y][x] + a[z + 1][y][x]);
}

#define AT3(g, z, y, x) (g)->cells[((z) * (g)->ny + (y)) * (g)->nx + (x)]

KERNEL struct_3d(struct grid *a, struct grid *b) {
#pragma stencil
  for (int z = 1; z < a->nz - 1; z++)
    for (int y = 1; y < a->ny - 1; y++)
      for (int x = 1; x < a->nx - 1; x++)
        AT3(b, z, y, x) = (1.0 / 7) * (AT3(a, z, y, x) + AT3(a, z, y, x - 1) + AT3(a, z, y, x + 1) +
                                       AT3(a, z, y - 1, x) + AT3(a, z, y + 1, x) +
                                       AT3(a, z - 1, y, x) + AT3(a, z + 1, y, x));
}

static void sweep(const char *layout, struct grid *a, struct grid *b) {
  int is_2d = a->nz == 1;
  if (strcmp(layout, "flat") == 0)
    is_2d ? flat_2d(a->ny, a->nx, a->cells, b->cells)
          : flat_3d(a->nz, a->ny, a->nx, a->cells, b->cells);
  else if (strcmp(layout, "rows") == 0)
    is_2d ? rows_2d(a->ny, a->nx, a->rows, b->rows)
          : rows_3d(a->nz, a->ny, a->nx, a->planes, b->planes);
  else
    is_2d ? struct_2d(a, b) : struct_3d(a, b);
}

static struct grid new_grid(int nz, int n) {
  size_t rows = (size_t)nz * n;
  struct grid g = {.nz = nz, .ny = n, .nx = n};
  g.cells = allocate(rows * n, sizeof *g.cells);
  g.rows = allocate(rows, sizeof *g.rows);
  g.planes = allocate(nz, sizeof *g.planes);
  for (size_t at = 0; at < rows * n; at++)
    g.cells[at] = (double)(1 + at * 13 % 61);
  for (size_t row = 0; row < rows; row++)
    g.rows[row] = g.cells + row * n;
  for (int z = 0; z < nz; z++)
    g.planes[z] = g.rows + z * n;
  return g;
}

static void free_grid(struct grid *g) {
  free(g->cells);
  free(g->rows);
  free(g->planes);
}

int main(int argc, char **argv) {
  const char *layout = argc > 1 ? argv[1] : "flat";
  int dimensions = argument(argc, argv, 2, 2, 2), n = argument(argc, argv, 3, 3, 100);
  int sweeps = argument(argc, argv, 4, 0, 10), nz = dimensions == 2 ? 1 : n;
  struct grid grids[2] = {new_grid(nz, n), new_grid(nz, n)};

  double start = seconds_now();
  for (int step = 0; step < sweeps; step++)
    sweep(layout, &grids[step % 2], &grids[1 - step % 2]);
  print_seconds_since(start);

  print_checksum("the grid", grids[sweeps % 2].cells, sizeof(double) * nz * n * n);
  free_grid(&grids[0]);
  free_grid(&grids[1]);
  return 0;
}
