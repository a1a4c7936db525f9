// An array of structs with a mask, a per-cell scratch array and a continue.
// RUN: %{compare} %s
#include "../Inputs/case.h"
typedef struct { float f[5]; } cell;
KERNEL void collide(int ny, int nx, cell *next, const cell *now, const uint8_t *wall) {
#pragma stencil
  for (int y = 1; y < ny - 1; y++) /* parallel */
    for (int x = 1; x < nx - 1; x++) {
      int at = y * nx + x;
      if (wall[at] > 200) continue;
      float in[5] = {now[at].f[0], now[at - 1].f[1], now[at + 1].f[2], now[at - nx].f[3], now[at + nx].f[4]};
      float mass = 0;
      for (int q = 0; q < 5; q++) mass += in[q];
      for (int q = 0; q < 5; q++) next[at].f[q] = in[q] + 1.7f * (mass / 5 - in[q]);
    }
}
int main(void) {
  int ny = opaque(45), nx = opaque(67), n = ny * nx;
  cell *now = (cell *)floats(5 * n), *next = (cell *)floats(5 * n);
  collide(ny, nx, next, now, bytes(n));
  DIGEST(next, n);
}
