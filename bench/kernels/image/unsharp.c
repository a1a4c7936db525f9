// An unsharp mask on bytes: each pixel moves away from its 5 x 5 Gaussian blur.
#include "examples/image/pixels.h"
#include "trial.h"

static void unsharp(int w, int h, const uint8_t *in, uint8_t *out, float amount, uint16_t *rows) {
  static const int weight[5] = {1, 4, 6, 4, 1};
#pragma stencil scratch(rows[0 : w * h])
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int sum = 0;
        for (int d = -2; d <= 2; d++)
          sum += weight[d + 2] * in[y * w + clamp(x + d, w)];
        rows[y * w + x] = sum;
      }
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int sum = 0, pixel = in[y * w + x];
        for (int d = -2; d <= 2; d++)
          sum += weight[d + 2] * rows[clamp(y + d, h) * w + x];
        int blurred = (sum + 128) / 256;
        out[y * w + x] = saturate((int)(pixel + amount * (pixel - blurred) + 0.5f));
      }
  }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, BYTES);
  uint16_t *rows = new_plane(&trial, sizeof *rows);
  while (repeat(&trial))
    unsharp(trial.width, trial.height, trial.in, trial.out, trial.amount, rows);
  return end_trial(&trial);
}
