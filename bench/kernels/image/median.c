// A 3 x 3 median on bytes.
#include "examples/image/pixels.h"
#include "trial.h"

static int middle(int a, int b, int c) {
  return max(min(a, b), min(max(a, b), c));
}

// With each column sorted, it is the middle of the highest low, middle middle and lowest high.
static void median(int w, int h, const uint8_t *in, uint8_t *out) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int low = 0, mid[3], high = 255;
      for (int dx = -1; dx <= 1; dx++) {
        const uint8_t *column = in + clamp(x + dx, w);
        int a = column[clamp(y - 1, h) * w], b = column[y * w], c = column[clamp(y + 1, h) * w];
        low = max(low, min(min(a, b), c));
        mid[dx + 1] = middle(a, b, c);
        high = min(high, max(max(a, b), c));
      }
      out[y * w + x] = middle(low, middle(mid[0], mid[1], mid[2]), high);
    }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, BYTES);
  while (repeat(&trial))
    median(trial.width, trial.height, trial.in, trial.out);
  return end_trial(&trial);
}
