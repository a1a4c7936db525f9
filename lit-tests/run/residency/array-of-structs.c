// Only the fields that the loops use cross, once: three of 32,000 bytes up, and two down.
// RUN: %{compare} %s --targets spirv
// RUN: %{crosses} 96000 64000
#include "../Inputs/case.h"
struct cell { double height, speed, depth, unused; };
KERNEL void run(int n, struct cell *c) {
#pragma stencil
  for (int t = 0; t < 30; t++) {
    for (int i = 1; i < n; i++) c[i].speed -= 0.1 * (c[i].height - c[i - 1].height); /* parallel */
    for (int i = 0; i < n - 1; i++) /* parallel */
      if (c[i].depth > 0.7) c[i].height -= 0.1 * (c[i + 1].speed - c[i].speed);
  }
}
int main(void) {
  int n = opaque(4000);
  struct cell *c = (struct cell *)doubles(4 * n);
  run(n, c);
  DIGEST(c, n);
}
