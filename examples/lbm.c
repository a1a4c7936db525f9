/* Flow past a cylinder in a channel, by the D2Q9 lattice Boltzmann method with BGK collisions.
 * A body force drives the flow, which is periodic along the channel.
 *
 * Style: flat arrays behind macros, global sizes, and every variable declared at the top.
 *
 *   usage: lbm [length] [height] [steps] */
#include "example.h"

/* The fluid is at x = 1..nx and y = 1..ny, inside one layer of ghost cells. */
static int nx, ny;
static double omega = 1.7, force = 1e-5;

enum { C, E, N, W, S, NE, NW, SW, SE, Q };

#define CELLS ((nx + 2) * (ny + 2))
#define CELL(x, y) ((y) * (nx + 2) + (x))
#define F(f, q, x, y) (f)[(q) * CELLS + CELL(x, y)]
#define EQUILIBRIUM(weight, cu) ((weight) * rho * (base + (cu) * (3 + 4.5 * (cu))))

static void simulate(int steps, double *f, double *next, const unsigned char *solid) {
  int t, x, y, q;
  double c, e, n, w, s, ne, nw, sw, se, rho, ux, uy, base, *swap;

#pragma stencil
  for (t = 0; t < steps; t++) {
    /* Wrap the channel's ends round. */
    for (q = 0; q < Q; q++)
      for (y = 1; y <= ny; y++) {
        F(f, q, 0, y) = F(f, q, nx, y);
        F(f, q, nx + 1, y) = F(f, q, 1, y);
      }

    /* Stream from the neighbours, then bounce back or collide. */
    for (y = 1; y <= ny; y++)
      for (x = 1; x <= nx; x++) {
        c = F(f, C, x, y);
        e = F(f, E, x - 1, y);
        n = F(f, N, x, y - 1);
        w = F(f, W, x + 1, y);
        s = F(f, S, x, y + 1);
        ne = F(f, NE, x - 1, y - 1);
        nw = F(f, NW, x + 1, y - 1);
        sw = F(f, SW, x + 1, y + 1);
        se = F(f, SE, x - 1, y + 1);
        if (solid[CELL(x, y)]) {
          F(next, C, x, y) = c;
          F(next, E, x, y) = w;
          F(next, N, x, y) = s;
          F(next, W, x, y) = e;
          F(next, S, x, y) = n;
          F(next, NE, x, y) = sw;
          F(next, NW, x, y) = se;
          F(next, SW, x, y) = ne;
          F(next, SE, x, y) = nw;
          continue;
        }
        rho = c + e + n + w + s + ne + nw + sw + se;
        ux = (e + ne + se - w - nw - sw) / rho + force / omega;
        uy = (n + ne + nw - s - sw - se) / rho;
        base = 1 - 1.5 * (ux * ux + uy * uy);
        F(next, C, x, y) = c + omega * (4.0 / 9 * rho * base - c);
        F(next, E, x, y) = e + omega * (EQUILIBRIUM(1.0 / 9, ux) - e);
        F(next, N, x, y) = n + omega * (EQUILIBRIUM(1.0 / 9, uy) - n);
        F(next, W, x, y) = w + omega * (EQUILIBRIUM(1.0 / 9, -ux) - w);
        F(next, S, x, y) = s + omega * (EQUILIBRIUM(1.0 / 9, -uy) - s);
        F(next, NE, x, y) = ne + omega * (EQUILIBRIUM(1.0 / 36, ux + uy) - ne);
        F(next, NW, x, y) = nw + omega * (EQUILIBRIUM(1.0 / 36, uy - ux) - nw);
        F(next, SW, x, y) = sw + omega * (EQUILIBRIUM(1.0 / 36, -ux - uy) - sw);
        F(next, SE, x, y) = se + omega * (EQUILIBRIUM(1.0 / 36, ux - uy) - se);
      }

    swap = f;
    f = next;
    next = swap;
  }
}

/* Fluid at rest between two walls. */
static void set_up(double *f, unsigned char *solid) {
  int x, y, q;
  double dx, dy;

  for (y = 0; y <= ny + 1; y++)
    for (x = 0; x <= nx + 1; x++) {
      dx = x - nx / 4.0;
      dy = y - ny / 2.0;
      solid[CELL(x, y)] = y <= 1 || y >= ny || dx * dx + dy * dy < ny * ny / 64.0;
      for (q = 0; q < Q; q++)
        F(f, q, x, y) = q == C ? 4.0 / 9 : q < NE ? 1.0 / 9 : 1.0 / 36;
    }
}

static void print_totals(const double *f, const unsigned char *solid) {
  int x, y, q;
  double mass = 0, momentum = 0;

  for (y = 1; y <= ny; y++)
    for (x = 1; x <= nx; x++) {
      if (solid[CELL(x, y)])
        continue;
      for (q = 0; q < Q; q++)
        mass += F(f, q, x, y);
      momentum += F(f, E, x, y) + F(f, NE, x, y) + F(f, SE, x, y);
      momentum -= F(f, W, x, y) + F(f, NW, x, y) + F(f, SW, x, y);
    }
  printf("mass %.17g, mean velocity %.17g\n", mass, momentum / mass);
  print_checksum("the populations", f, sizeof(double) * Q * CELLS);
}

int main(int argc, char **argv) {
  int steps;
  double *even, *odd, start;
  unsigned char *solid;

  nx = argument(argc, argv, 1, 4, 1000);
  ny = argument(argc, argv, 2, 4, 250);
  steps = argument(argc, argv, 3, 0, 300);
  even = allocate(CELLS, Q * sizeof(double));
  odd = allocate(CELLS, Q * sizeof(double));
  solid = allocate(CELLS, 1);
  set_up(even, solid);
  set_up(odd, solid);

  start = seconds_now();
  simulate(steps, even, odd, solid);
  print_seconds_since(start);

  print_totals(steps % 2 ? odd : even, solid);
  free(even);
  free(odd);
  free(solid);
  return 0;
}
