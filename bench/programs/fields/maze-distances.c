/* Breadth-first search on a grid with walls, one level for each sweep, until nothing changes. */
#include "../speed.h"
static const int dx[4] = {1, -1, 0, 0}, dy[4] = {0, 0, 1, -1};
KERNEL int *flood(int h, int w, int most, const char *wall, int *distance, int *next) {
  int changed = 1;
#pragma stencil
  for (int level = 0; changed && level < most; level++) {
    changed = 0;
#pragma omp parallel for reduction(| : changed)
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int best = distance[y * w + x];
        if (!wall[y * w + x])
          for (int d = 0; d < 4; d++) {
            int nx = x + dx[d], ny = y + dy[d];
            if (nx < 0 || ny < 0 || nx >= w || ny >= h) continue;
            if (distance[ny * w + nx] + 1 < best) best = distance[ny * w + nx] + 1, changed = 1;
          }
        next[y * w + x] = best;
      }
    int *old = distance;
    distance = next, next = old;
  }
  return distance;
}
int main(void) {
  int n = scaled(400, 2), *distance = ints(n * n), *next = ints(n * n);
  char *wall = malloc(n * n);
  for (int i = 0; i < n * n; i++) wall[i] = draw(5) == 0, distance[i] = i % 9973 ? 1 << 20 : 0;
  TIME(1, distance = flood(n, n, opaque(100), wall, distance, next), distance, n * n);
}
