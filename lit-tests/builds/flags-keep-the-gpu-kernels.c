// A shallow-water model is accelerated whatever the build's flags.
// RUN: %{compare} %s --targets spirv -O0
// RUN: %{compare} %s --targets spirv -O1 -g -fPIC -DADJACENT
// RUN: %{compare} %s --targets spirv -Os -fwrapv
// RUN: %{compare} %s --targets spirv -frounding-math -fexceptions -D_FORTIFY_SOURCE=2
// RUN: %{compare} %s -O3 -march=native -fno-strict-aliasing
#include "../run/Inputs/case.h"
#include <assert.h>

typedef struct { int nx, ny; float dt, **h, **u, **v; } model;
static const float g = 9.81f;
static int dry_cells;

static float **table(int ny, int nx) {
  float **rows = malloc(ny * sizeof *rows), *block = floats(ny * nx);
  for (int j = 0; j < ny; j++) rows[j] = block + j * nx;
  return rows;
}
static float upwind(float speed, float behind, float ahead) { return speed * (speed > 0 ? behind : ahead); }
static void momentum(model *m) {
  register int i, j;
  for (j = 1; j < m->ny; j++) /* parallel */
    for (i = 1; i < m->nx; i++) {
      assert(m->h[j][i] == m->h[j][i]);
      m->u[j][i] -= m->dt * g * (m->h[j][i] - m->h[j][i - 1]);
      m->v[j][i] -= m->dt * g * (m->h[j][i] - m->h[j - 1][i]);
    }
}
KERNEL float advance(model *m, float *change, int steps) {
  int i, j, nx = m->nx, ny = m->ny;
  float fastest = 0, east, west, *p;
#pragma stencil
  while (steps--) {
    momentum(m);
    for (j = 1; j <= ny - 2; j++) /* parallel */
      for (i = 1; i <= nx - 2; i++) {
        east = upwind(m->u[j][i + 1], m->h[j][i], m->h[j][i + 1]);
        west = upwind(m->u[j][i], m->h[j][i - 1], m->h[j][i]);
        change[i + nx * j] = m->dt * (west - east);
        if (sqrtf(fabsf(east)) > fastest) fastest = sqrtf(fabsf(east));
      }
    for (j = 1; j < ny - 1; j++) /* threads */
      for (i = 1; i < nx - 1; i++) change[i + nx * j] += 0.1f * (change[i - 1 + nx * j] + change[i + nx * (j - 1)]);
    for (p = m->h[0], i = 0; i < nx * ny; i++, p++) /* parallel */
      if ((*p += change[i] / 16) < 0.7f) *p = 0.7f, dry_cells++;
  }
  return fastest;
}
int main(void) {
  int nx = opaque(83), ny = opaque(47);
  model m = {nx, ny, 0.01f, table(ny, nx), table(ny, nx), table(ny, nx)};
  SHOW(advance(&m, floats(nx * ny), 5));
  DIGEST(m.h[0], nx * ny), DIGEST(m.u[0], nx * ny), DIGEST(m.v[0], nx * ny), SHOW(dry_cells);
}
