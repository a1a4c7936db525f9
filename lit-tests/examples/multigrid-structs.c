/* A cell-centred multigrid V-cycle over a linked list of level structs, with accessors that assert
 * their bounds, ghost cells, and Gauss-Seidel smoothing in lexicographic order. */
// RUN: %{compare} %s -I%{root}/examples
#include "example.h"

#include <assert.h>
#include <math.h>

struct grid {
  int nx, ny, stride;
  double *origin; /* cell (0, 0); the ghosts are at -1, nx and ny */
};

struct level {
  struct grid phi, rho, defect;
  double h;
  struct level *coarser, *finer;
};

static struct {
  int pre, post;
} options = {2, 2};

static double *at(const struct grid *g, int x, int y) {
  assert(x >= -1 && x <= g->nx && y >= -1 && y <= g->ny);
  return g->origin + y * g->stride + x;
}

static double get(const struct grid *g, int x, int y) {
  return *at(g, x, y);
}

static double around(const struct grid *g, int x, int y) {
  return get(g, x - 1, y) + get(g, x + 1, y) + get(g, x, y - 1) + get(g, x, y + 1);
}

/* The potential is zero on the faces of the domain. */
static void fill_ghosts(struct grid *g) {
  int x, y;

  for (y = 0; y < g->ny; y++) { /* parallel */
    *at(g, -1, y) = -get(g, 0, y);
    *at(g, g->nx, y) = -get(g, g->nx - 1, y);
  }
  for (x = -1; x <= g->nx; x++) { /* parallel */
    *at(g, x, -1) = -get(g, x, 0);
    *at(g, x, g->ny) = -get(g, x, g->ny - 1);
  }
}

static void relax(struct level *l) {
  int x, y;

  for (y = 0; y < l->phi.ny; y++) /* threads */
    for (x = 0; x < l->phi.nx; x++)
      *at(&l->phi, x, y) = (around(&l->phi, x, y) + l->h * l->h * get(&l->rho, x, y)) / 4;
}

static void find_defect(struct level *l) {
  int x, y;

  for (y = 0; y < l->phi.ny; y++) /* parallel */
    for (x = 0; x < l->phi.nx; x++)
      *at(&l->defect, x, y) =
          get(&l->rho, x, y) + (around(&l->phi, x, y) - 4 * get(&l->phi, x, y)) / (l->h * l->h);
}

static void average_down(struct level *to, const struct grid *from) {
  int x, y;

  for (y = 0; y < to->rho.ny; y++) { /* parallel */
    const double *lower = at(from, 0, 2 * y), *upper = lower + from->stride;
    double *rho = at(&to->rho, 0, y), *phi = at(&to->phi, 0, y);
    for (x = to->rho.nx; x > 0; x--) {
      *rho++ = 0.25 * (lower[0] + lower[1] + upper[0] + upper[1]);
      *phi++ = 0;
      lower += 2;
      upper += 2;
    }
  }
}

static void interpolate_up(struct grid *to, const struct grid *from) {
  int x, y;

  for (y = 0; y < to->ny; y++) /* parallel */
    for (x = 0; x < to->nx; x++) {
      int cx = x >> 1, cy = y >> 1, dx = x & 1 ? 1 : -1, dy = y & 1 ? 1 : -1;
      *at(to, x, y) += (9 * get(from, cx, cy) + 3 * get(from, cx + dx, cy) +
                        3 * get(from, cx, cy + dy) + get(from, cx + dx, cy + dy)) /
                       16;
    }
}

void v_cycle(struct level *finest) {
  struct level *l = finest;
  int sweep;

#pragma stencil
  {
    for (;; l = l->coarser) {
      for (sweep = 0; sweep < options.pre; sweep++) {
        fill_ghosts(&l->phi);
        relax(l);
      }
      fill_ghosts(&l->phi);
      if (!l->coarser)
        break;
      find_defect(l);
      average_down(l->coarser, &l->defect);
    }
    while ((l = l->finer) != NULL) {
      interpolate_up(&l->phi, &l->coarser->phi);
      for (sweep = 0; sweep < options.post; sweep++) {
        fill_ghosts(&l->phi);
        relax(l);
      }
      fill_ghosts(&l->phi);
    }
  }
}

static void init_grid(struct grid *g, int nx, int ny) {
  g->nx = nx;
  g->ny = ny;
  g->stride = nx + 2;
  g->origin = (double *)allocate(g->stride * (ny + 2), sizeof(double)) + g->stride + 1;
}

static struct level *new_levels(int nx, int ny, struct level *finer) {
  struct level *l = allocate(1, sizeof *l);

  init_grid(&l->phi, nx, ny);
  init_grid(&l->rho, nx, ny);
  init_grid(&l->defect, nx, ny);
  l->h = 1.0 / nx;
  l->finer = finer;
  if (nx % 2 == 0 && ny % 2 == 0 && ny > 2)
    l->coarser = new_levels(nx / 2, ny / 2, l);
  return l;
}

int main(int argc, char **argv) {
  int ny = argument(argc, argv, 1, 2, 64), nx = 3 * ny / 2, x, y, cycle;
  struct level *top = new_levels(nx, ny, NULL);

  for (y = 0; y < ny; y++)
    for (x = 0; x < nx; x++)
      *at(&top->rho, x, y) = 1 + cos(0.2 * x) * sin(0.3 * y);
  for (cycle = 0; cycle < 3; cycle++) {
    v_cycle(top);
    printf("phi %.17g, defect %.17g\n", get(&top->phi, nx / 2, ny / 2),
           get(&top->defect, nx / 2, ny / 2));
  }
  print_checksum("phi", at(&top->phi, -1, -1), (nx + 2) * (ny + 2) * sizeof(double));
  return 0;
}
