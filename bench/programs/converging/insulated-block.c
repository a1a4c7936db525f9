/* 3-D conduction with clamped subscripts at its insulated faces, and the peak every 20 steps. */
#include "../speed.h"
#define T(i, j, k) t[((size_t)(i) * ny + (j)) * nx + (k)]
KERNEL void cool(int nz, int ny, int nx, float *t, float *next, const float *power, int steps) {
#pragma stencil
  for (int step = 1; step <= steps; step++) {
    float hottest = 0;
#pragma omp parallel for reduction(max : hottest)
    for (int i = 0; i < nz; i++)
      for (int j = 0; j < ny; j++)
        for (int k = 0; k < nx; k++) {
          int up = i ? i - 1 : i, down = i < nz - 1 ? i + 1 : i, north = j ? j - 1 : j;
          int south = j < ny - 1 ? j + 1 : j, west = k ? k - 1 : k, east = k < nx - 1 ? k + 1 : k;
          size_t c = ((size_t)i * ny + j) * nx + k;
          next[c] = 0.4f * t[c] + 0.1f * (T(up, j, k) + T(down, j, k) + T(i, north, k) + T(i, south, k) +
                                         T(i, j, west) + T(i, j, east)) + 0.01f * power[c];
          if (next[c] > hottest) hottest = next[c];
        }
    float *held = t; t = next; next = held;
    if (step % 20 == 0) printf("step %d: %.9g at most\n", step, hottest);
  }
}
int main(void) {
  int nz = scaled(200, 3), ny = scaled(240, 3), nx = scaled(300, 3);
  size_t cells = (size_t)nz * ny * nx;
  float *t = floats(cells), *next = floats(cells), *power = floats(cells);
  TIME(1, cool(nz, ny, nx, t, next, power, 60), t, cells);
}
