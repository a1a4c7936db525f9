// A 3 x 3 sharpen on bytes, with clamped borders.
#include "examples/image/pixels.h"
#include "trial.h"

static void sharpen(int w, int h, const uint8_t *in, uint8_t *out) {
  static const int mask[3][3] = {{-1, -1, -1}, {-1, 9, -1}, {-1, -1, -1}};
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += mask[dy + 1][dx + 1] * in[clamp(y + dy, h) * w + clamp(x + dx, w)];
      out[y * w + x] = saturate(sum);
    }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, BYTES);
  while (repeat(&trial))
    sharpen(trial.width, trial.height, trial.in, trial.out);
  return end_trial(&trial);
}
