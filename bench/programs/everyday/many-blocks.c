/* Block-structured refinement: hundreds of small grids, each behind its own row tables. */
#include "../speed.h"
enum { BLOCKS = 300 };
struct block { double ***u, ***next; };
static double ***cube(int n) {
  double ***p = (double ***)malloc(n * sizeof *p);
  for (int i = 0; i < n; i++) {
    p[i] = (double **)malloc(n * sizeof **p);
    for (int j = 0; j < n; j++) p[i][j] = doubles(n);
  }
  return p;
}
KERNEL void smooth(int n, double ***v, double ***u) {
  PARALLEL
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      for (int k = 1; k < n - 1; k++)
        v[i][j][k] = (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]) * 0.16;
}
int main(void) {
  int n = scaled(18, 3);
  static struct block b[BLOCKS];
  for (int k = 0; k < BLOCKS; k++) b[k].u = cube(n), b[k].next = cube(n);
  TIME(50 * BLOCKS, (smooth(n, b[round % BLOCKS].next, b[round % BLOCKS].u), smooth(n, b[round % BLOCKS].u, b[round % BLOCKS].next)), b[7].u[5][5], n);
}
