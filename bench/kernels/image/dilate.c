// A 3 x 3 dilation on bytes.
#include "examples/image/pixels.h"
#include "trial.h"

static void dilate(int w, int h, const uint8_t *in, uint8_t *out) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int most = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          most = max(most, in[clamp(y + dy, h) * w + clamp(x + dx, w)]);
      out[y * w + x] = most;
    }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, BYTES);
  while (repeat(&trial))
    dilate(trial.width, trial.height, trial.in, trial.out);
  return end_trial(&trial);
}
