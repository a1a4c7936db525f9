// One generation of Conway's Life on a torus, with a byte for each cell.
#include "trial.h"

static void life(int w, int h, const uint8_t *in, uint8_t *out) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int neighbours = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          if (dx != 0 || dy != 0)
            neighbours += in[(y + dy + h) % h * w + (x + dx + w) % w];
      out[y * w + x] = neighbours == 3 || (neighbours == 2 && in[y * w + x]);
    }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, CELLS);
  while (repeat(&trial))
    life(trial.width, trial.height, trial.in, trial.out);
  return end_trial(&trial);
}
