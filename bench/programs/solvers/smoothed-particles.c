/* The densities of smoothed particles, from the linked lists of the cells around each. */
#include "../speed.h"
typedef struct { float x[3], v[3], density; int next; } Particle;
KERNEL void densities(int n, int cells, float h, const int *head, Particle *p) {
  PARALLEL
  for (int i = 0; i < n; i++) {
    int cx = (int)(p[i].x[0] / h), cy = (int)(p[i].x[1] / h), cz = (int)(p[i].x[2] / h);
    float sum = 0;
    for (int z = cz - 1; z <= cz + 1; z++)
      for (int y = cy - 1; y <= cy + 1; y++)
        for (int x = cx - 1; x <= cx + 1; x++) {
          if (x < 0 || y < 0 || z < 0 || x >= cells || y >= cells || z >= cells) continue;
          for (int j = head[(z * cells + y) * cells + x]; j >= 0; j = p[j].next) {
            float dx = p[i].x[0] - p[j].x[0], dy = p[i].x[1] - p[j].x[1], dz = p[i].x[2] - p[j].x[2], gap = h * h - (dx * dx + dy * dy + dz * dz);
            if (gap > 0) sum += gap * gap * gap;
          }
        }
    p[i].density = sum;
  }
}
int main(void) {
  int cells = scaled(16, 3), n = 4 * cells * cells * cells, *head = memset(ints(n), -1, n * sizeof *head);
  Particle *p = calloc(n, sizeof *p);
  for (int i = 0; i < n; i++) {
    int cell = i / 4;
    p[i].x[0] = cell % cells + draw(99) / 100.0f, p[i].x[1] = cell / cells % cells + draw(99) / 100.0f, p[i].x[2] = cell / cells / cells + draw(99) / 100.0f;
    p[i].next = head[cell], head[cell] = i;
  }
  TIME(6, densities(n, cells, opaque(1), head, p), p, n);
}
