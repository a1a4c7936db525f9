/* One loop over all cells, with the row and column recovered by division. */
#include "../speed.h"
KERNEL void step(int h, int w, uint8_t *next, const uint8_t *now_) {
  PARALLEL
  for (int k = 0; k < h * w; k++) {
    int y = k / w, x = k % w, around = 0;
    for (int v = -1; v <= 1; v++)
      for (int u = -1; u <= 1; u++) around += now_[(y + v + h) % h * w + (x + u + w) % w];
    next[k] = around == 3 || (around == 4 && now_[k]);
  }
}
int main(void) {
  int h = scaled(900, 2), w = scaled(1300, 2);
  uint8_t *a = bytes(h * w), *b = bytes(h * w);
  for (int k = 0; k < h * w; k++) a[k] = a[k] > 150;
  TIME(6, (step(h, w, b, a), step(h, w, a, b)), a, h * w);
}
