/* Pushes particles through a field on a periodic grid, and deposits their charge as counts. */
#include "../speed.h"
typedef struct { float x, y, vx, vy; } Particle;
typedef struct { int nx, ny; float *ex, *ey; int *count; } Grid;
KERNEL void push(int n, Particle *p, Grid *g, float dt) {
#pragma stencil
  {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      int cx = (int)p[i].x, cy = (int)p[i].y, at = cy * (g->nx + 1) + cx, up = at + g->nx + 1;
      float fx = p[i].x - cx, fy = p[i].y - cy;
      p[i].vx += dt * ((1 - fy) * ((1 - fx) * g->ex[at] + fx * g->ex[at + 1]) + fy * ((1 - fx) * g->ex[up] + fx * g->ex[up + 1]));
      p[i].vy += dt * ((1 - fy) * ((1 - fx) * g->ey[at] + fx * g->ey[at + 1]) + fy * ((1 - fx) * g->ey[up] + fx * g->ey[up + 1]));
      p[i].x += dt * p[i].vx, p[i].y += dt * p[i].vy;
      if (p[i].x < 0) p[i].x += g->nx;
      if (p[i].x >= g->nx) p[i].x -= g->nx;
      if (p[i].y < 0) p[i].y += g->ny;
      if (p[i].y >= g->ny) p[i].y -= g->ny;
    }
    int *count = g->count;
#pragma omp parallel for reduction(+ : count[:g->nx * g->ny])
    for (int i = 0; i < n; i++) count[(int)p[i].y * g->nx + (int)p[i].x]++;
  }
}
int main(void) {
  int n = scaled(200000, 1);
  Grid g = {64, 64, floats(65 * 65), floats(65 * 65), ints(64 * 64)};
  Particle *p = (Particle *)floats(4 * n);
  for (int i = 0; i < n; i++) p[i].x *= draw(40), p[i].y *= draw(40);
  TIME(40, push(n, p, &g, 0.1f), g.count, 64 * 64);
}
