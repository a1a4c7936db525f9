/* Nine populations a cell in an array of structs: streamed on a torus, then relaxed where there is no wall. */
#include "../speed.h"
typedef struct { float f[9]; } Cell;
static const int ex[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, ey[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__attribute__((noinline)) void run(int steps, int n, int m, Cell *a, Cell *b, const int *wall) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
#pragma omp parallel for
    for (int y = 0; y < n; y++)
      for (int x = 0; x < m; x++) {
        int row[3] = {(y + 1) % n, y, y ? y - 1 : n - 1}, col[3] = {(x + 1) % m, x, x ? x - 1 : m - 1};
#define PULL(k) b[y * m + x].f[k] = a[row[1 + ey[k]] * m + col[1 + ex[k]]].f[k]
        PULL(0); PULL(1); PULL(2); PULL(3); PULL(4); PULL(5); PULL(6); PULL(7); PULL(8);
      }
#pragma omp parallel for
    for (int y = 0; y < n; y++)
      for (int x = 0; x < m; x++)
        if (!wall[y * m + x]) {
          float mass = 0;
          for (int k = 0; k < 9; k++) mass += b[y * m + x].f[k];
          for (int k = 0; k < 9; k++) a[y * m + x].f[k] = 0.4f * b[y * m + x].f[k] + 0.6f / 9 * mass;
        }
  }
}
int main(void) {
  int n = scaled(1024, 2), m = scaled(1024, 2), *wall = malloc(n * m * sizeof *wall);
  Cell *a = malloc(n * m * sizeof *a), *b = malloc(n * m * sizeof *b);
  for (int i = 0; i < n * m; i++) {
    wall[i] = i % m == 300 || i < m;
    for (int k = 0; k < 9; k++) a[i].f[k] = b[i].f[k] = noise(9 * i + k);
  }
  double t = now();
  run(opaque(40), n, m, a, b, wall);
  finish(a, n * m * sizeof *a, now() - t);
}
