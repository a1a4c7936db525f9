/* A dynamic programme in two rows, with a different shift at each step. */
#include "../speed.h"
KERNEL void pack(int items, int room, int *best, const int *weight, const int *value) {
#pragma stencil
  for (int i = 0; i < items; i++) {
    int *from = best + i % 2 * (room + 1), *to = best + (i + 1) % 2 * (room + 1);
#pragma omp parallel for
    for (int c = 0; c <= room; c++) {
      if (c < weight[i]) to[c] = from[c];
      else to[c] = from[c] > from[c - weight[i]] + value[i] ? from[c] : from[c - weight[i]] + value[i];
    }
  }
}
int main(void) {
  int items = opaque(4000), room = scaled(100000, 1), *weight = ints(items), *value = ints(items);
  int *best = (int *)calloc(2 * (room + 1), sizeof *best);
  TIME(1, pack(items, room, best, weight, value), best, 2 * (room + 1));
}
