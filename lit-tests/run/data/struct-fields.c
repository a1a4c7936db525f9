// Bounds, pointers and the sum live in memory; the stores could alias them.
// RUN: %{compare} %s -fno-strict-aliasing --tolerance 1e-12
#include "../Inputs/case.h"
struct grid { int nx, ny; double *u, *f, *r, h2; };
#define AT(field, i, j) g->field[(i) * g->nx + (j)]
KERNEL void residual(struct grid *g, double *norm) {
#pragma stencil reduction(+ : *norm)
  for (int i = 1; i < g->ny - 1; i++) /* parallel */
    for (int j = 1; j < g->nx - 1; j++) {
      AT(r, i, j) = AT(f, i, j) - (AT(u, i - 1, j) + AT(u, i + 1, j) + AT(u, i, j - 1) + AT(u, i, j + 1)) / g->h2;
      *norm += AT(r, i, j) * AT(r, i, j);
    }
}
int main(void) {
  struct grid g = {97, 71, doubles(97 * 71), doubles(97 * 71), doubles(97 * 71), 0.01};
  double norm = 3;
  residual(&g, &norm);
  DIGEST(g.r, 97 * 71), about(norm);
}
