/* For each block of a frame, the shift into the last frame with the least sum of differences. */
#include "../speed.h"
#include <limits.h>
typedef struct { short x, y; int cost; } Motion;
static int difference(const uint8_t *a, const uint8_t *b, int pitch) {
  int sum = 0;
  for (int y = 0; y < 16; y++, a += pitch, b += pitch)
    for (int x = 0; x < 16; x++) sum += abs(a[x] - b[x]);
  return sum;
}
KERNEL void search(int h, int w, int range, const uint8_t *frame, const uint8_t *last, Motion *motion) {
  PARALLEL
  for (int by = 0; by < h / 16; by++)
    for (int bx = 0; bx < w / 16; bx++) {
      Motion best = {0, 0, INT_MAX};
      for (int dy = -range; dy <= range; dy++)
        for (int dx = -range; dx <= range; dx++) {
          int y = 16 * by + dy, x = 16 * bx + dx;
          if (y < 0 || x < 0 || y + 16 > h || x + 16 > w) continue;
          int cost = difference(frame + 16 * (by * w + bx), last + y * w + x, w);
          if (cost < best.cost) best = (Motion){dx, dy, cost};
        }
      motion[by * (w / 16) + bx] = best;
    }
}
int main(void) {
  int h = 16 * scaled(45, 2), w = 16 * scaled(80, 2);
  uint8_t *frame = bytes(h * w), *last = bytes(h * w);
  Motion *motion = (Motion *)doubles(h * w / 256);
  TIME(5, search(h, w, opaque(8), frame, last, motion), motion, h * w / 256);
}
