// Windows in three dimensions, on grids that end inside a tile and take several marches.
// RUN: %{compare} %s --targets spirv:nvidia,nvptx
// RUN: %{marked} %s | %{opt} -disable-output -passes=stencil-plan | FileCheck %s
#include "../Inputs/case.h"
#define EACH_POINT(r) for (int i = r; i < l - r; i++) for (int j = r; j < n - r; j++) for (int k = r; k < m - r; k++)
#define GRID(name) name[l][n][m]

// CHECK-LABEL: nest in seven
// CHECK: planes streamed
// CHECK: 3 steps fused in tile * x 26 x 26
KERNEL void seven(int l, int n, int m, double GRID(u), double GRID(v), int steps) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    EACH_POINT(1) /* fused */
      v[i][j][k] = 0.4 * u[i][j][k] + 0.1 * (u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] + u[i][j][k - 1] + u[i][j][k + 1]);
    double (*was)[n][m] = u;
    u = v, v = was;
  }
}
// CHECK-LABEL: nest in corners_and_a_sum
// CHECK: planes streamed
KERNEL long corners_and_a_sum(int l, int n, int m, const int GRID(u), int GRID(v)) {
  long sum = 0;
#pragma stencil
  EACH_POINT(2) /* parallel */
    sum += v[i][j][k] = u[i - 2][j - 1][k + 2] + 2 * u[i + 1][j + 2][k - 1] + 3 * u[i][j][k] + u[i + 2][j][k];
  return sum;
}
// One window lies in a plane, one is a column, and one has no planes at all.
// CHECK-LABEL: nest in staggered
// CHECK: planes streamed
KERNEL void staggered(int l, int n, int m, const float GRID(a), const float GRID(b), const float c[n][m], float GRID(e)) {
#pragma stencil
  EACH_POINT(4) /* parallel */
    e[i][j][k] += (a[i][j][k] - a[i][j - 1][k]) - (b[i + 4][j][k] - b[i - 4][j][k]) * (c[j][k] + c[j][k + 1]);
}
// CHECK-LABEL: nest in by_tables
// CHECK: planes streamed
KERNEL void by_tables(int l, int n, int m, double ***u, double ***v) {
#pragma stencil
  EACH_POINT(1) v[i][j][k] = u[i - 1][j][k] + u[i + 1][j][k] - u[i][j + 1][k - 1]; /* parallel */
}
static double ***planes_of(double *block, int l, int n, int m) {
  double ***planes = allocate(l * sizeof *planes), **rows = rows_of(block, l * n, m);
  for (int i = 0; i < l; i++) planes[i] = rows + (l - 1 - i) * n;
  return planes;
}
int main(void) {
  for (int small = 0; small < 2; small++) {
    int l = opaque(small ? 9 : 71), n = opaque(small ? 9 : 37), m = opaque(small ? 9 : 73), size = l * n * m;
    double *u = doubles(size), *v = doubles(size);
    seven(l, n, m, (void *)u, (void *)v, 9), DIGEST(u, size), DIGEST(v, size);
    AFTER(by_tables(l, n, m, planes_of(u, l, n, m), planes_of(v, l, n, m)), v, size);
    int *p = ints(size), *q = ints(size);
    SHOW(corners_and_a_sum(l, n, m, (void *)p, (void *)q)), DIGEST(q, size);
    float *e = floats(size);
    AFTER(staggered(l, n, m, (void *)floats(size), (void *)floats(size), (void *)floats(n * m), (void *)e), e, size);
  }
}
