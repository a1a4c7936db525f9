// A pressure pulse crosses two layers of rock: the 3-D acoustic wave equation, second order in time
// and fourth in space.
//
//   usage: wave [points per side] [steps]
#include "example.h"

// Overwrites the previous field with the next. `courant2` is (speed * dt / dx) squared.
static void advance(int n, float courant2[n][n][n], float p[n][n][n], float other[n][n][n]) {
  for (int z = 2; z < n - 2; z++)
    for (int y = 2; y < n - 2; y++)
      for (int x = 2; x < n - 2; x++) {
        float near = p[z][y][x - 1] + p[z][y][x + 1] + p[z][y - 1][x] + p[z][y + 1][x] +
                     p[z - 1][y][x] + p[z + 1][y][x];
        float far = p[z][y][x - 2] + p[z][y][x + 2] + p[z][y - 2][x] + p[z][y + 2][x] +
                    p[z - 2][y][x] + p[z + 2][y][x];
        float laplacian = (4.0f / 3) * near - (1.0f / 12) * far - 7.5f * p[z][y][x];
        other[z][y][x] = 2 * p[z][y][x] - other[z][y][x] + courant2[z][y][x] * laplacian;
      }
}

int main(int argc, char **argv) {
  int n = argument(argc, argv, 1, 8, 150), steps = argument(argc, argv, 2, 0, 200);
  float (*courant2)[n][n] = allocate(n, sizeof *courant2);
  float (*p)[n][n] = allocate(n, sizeof *p);
  float (*previous)[n][n] = allocate(n, sizeof *previous);

  // The pulse starts at rest in the slower, upper layer.
  for (int z = 2; z < n - 2; z++)
    for (int y = 2; y < n - 2; y++)
      for (int x = 2; x < n - 2; x++) {
        double dx = x - 0.5 * n, dy = y - 0.5 * n, dz = z - 0.3 * n;
        p[z][y][x] = previous[z][y][x] = (float)(1 / (1 + (dx * dx + dy * dy + dz * dz) / 9));
        courant2[z][y][x] = 2 * z < n ? 0.09f : 0.2f;
      }

  double start = seconds_now();
#pragma stencil
  for (int step = 1; step <= steps; step++) {
    advance(n, courant2, p, previous);
    float (*next)[n][n] = previous;
    previous = p;
    p = next;
    if (step % 50 == 0 || step == steps)
      printf("step %d: pressure at the receiver %.9g\n", step, p[2 * n / 3][n / 2][n / 2]);
  }
  print_seconds_since(start);

  print_checksum("the pressure", p, n * sizeof *p);
  free(courant2);
  free(p);
  free(previous);
  return 0;
}
