// The linear shallow-water equations in a square basin, by forward-backward steps on a staggered
// grid. The height h is at the cells' centres, u on their east faces and v on their south faces.
//
//   usage: shallow-water [points per side] [steps]
#include "kernel.h"

static void simulate(int n, int steps, double h[restrict n][n], double u[restrict n][n],
                     double v[restrict n][n]) {
  const double gravity = 9.81, depth = 10, dt_by_dx = 0.05;

#pragma stencil
  for (int step = 0; step < steps; step++) {
    // The north and south walls reflect.
    for (int j = 1; j < n - 1; j++) {
      h[0][j] = h[1][j];
      h[n - 1][j] = h[n - 2][j];
    }
    // So do the west and east walls.
    for (int i = 0; i < n; i++) {
      h[i][0] = h[i][1];
      h[i][n - 1] = h[i][n - 2];
    }
    // The slope accelerates the water.
    for (int i = 0; i < n - 1; i++)
      for (int j = 0; j < n - 1; j++) {
        u[i][j] -= gravity * dt_by_dx * (h[i][j + 1] - h[i][j]);
        v[i][j] -= gravity * dt_by_dx * (h[i + 1][j] - h[i][j]);
      }
    // The flow moves the surface.
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        h[i][j] -= depth * dt_by_dx * (u[i][j] - u[i][j - 1] + v[i][j] - v[i - 1][j]);
  }
}

// Choppy water, at rest.
static void set_up(int n, double h[restrict n][n], double u[restrict n][n],
                   double v[restrict n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      h[i][j] = 0.01 * ripple(i, j, 0);
      u[i][j] = v[i][j] = 0;
    }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 4, 4100), steps = argument(argc, argv, 2, 0, 100);
  size_t cells = (size_t)n * n;
  double (*h)[n] = reserve(n, sizeof *h);
  double (*u)[n] = reserve(n, sizeof *u), (*v)[n] = reserve(n, sizeof *v);
  set_up(n, h, u, v);

  double start = seconds_now();
  simulate(n, steps, h, u, v);
  print_seconds_since(start);

  printf("sums of squares %.17g, %.17g, %.17g\n", sum_of_squares(*h, cells),
         sum_of_squares(*u, cells), sum_of_squares(*v, cells));
  print_checksum("h", h, n * sizeof *h);
  print_checksum("u", u, n * sizeof *u);
  print_checksum("v", v, n * sizeof *v);
  free(h);
  free(u);
  free(v);
  return 0;
}
