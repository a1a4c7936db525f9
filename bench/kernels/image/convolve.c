// A general 3 x 3 filter on bytes, whose mask of floats is known only at run time.
#include "examples/image/pixels.h"
#include "trial.h"

static void convolve(int w, int h, const uint8_t *in, uint8_t *out, const float mask[3][3]) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += mask[dy + 1][dx + 1] * in[clamp(y + dy, h) * w + clamp(x + dx, w)];
      out[y * w + x] = saturate((int)(sum + 0.5f));
    }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, BYTES);
  while (repeat(&trial))
    convolve(trial.width, trial.height, trial.in, trial.out, trial.mask);
  return end_trial(&trial);
}
