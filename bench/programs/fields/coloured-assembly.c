/* Adds the forces of triangles to their nodes, one colour at a time: no two of a colour share a node. */
#include "../speed.h"
typedef struct { int node[3]; double area, grad[3][2]; } Triangle;
KERNEL void assemble(int colours, const int *first, const Triangle *mesh, const double *u, double *force) {
  for (int c = 0; c < colours; c++) {
#ifdef _OPENMP
#pragma omp parallel for
#else
#pragma stencil independent
#endif
    for (int e = first[c]; e < first[c + 1]; e++) {
      const Triangle *t = &mesh[e];
      double gx = 0, gy = 0;
      for (int a = 0; a < 3; a++) gx += t->grad[a][0] * u[t->node[a]], gy += t->grad[a][1] * u[t->node[a]];
      for (int a = 0; a < 3; a++) force[t->node[a]] -= t->area * (t->grad[a][0] * gx + t->grad[a][1] * gy);
    }
  }
}
int main(void) {
  int n = scaled(300, 2), m = n + 1, first[5] = {0}, count = 0;
  Triangle *mesh = malloc(n * n * sizeof *mesh);
  for (int c = 0; c < 4; c++, first[c] = count)
    for (int y = c / 2; y < n; y += 2)
      for (int x = c % 2; x < n; x += 2, count++) {
        mesh[count] = (Triangle){{y * m + x, y * m + x + 1, (y + 1) * m + x}, noise(count)};
        for (int k = 0; k < 6; k++) mesh[count].grad[k / 2][k % 2] = noise(count + k) - 1;
      }
  double *u = doubles(m * m), *force = doubles(m * m);
  TIME(150, assemble(4, first, mesh, u, force), force, m * m);
}
