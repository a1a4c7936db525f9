// Sobel's edges on bytes: the saturated sum of the two gradients' magnitudes.
#include "examples/image/pixels.h"
#include "trial.h"

static void sobel(int w, int h, const uint8_t *in, uint8_t *out) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      const uint8_t *up = in + clamp(y - 1, h) * w, *row = in + y * w;
      const uint8_t *down = in + clamp(y + 1, h) * w;
      int l = clamp(x - 1, w), r = clamp(x + 1, w);
      int gx = up[r] + 2 * row[r] + down[r] - up[l] - 2 * row[l] - down[l];
      int gy = down[l] + 2 * down[x] + down[r] - up[l] - 2 * up[x] - up[r];
      out[y * w + x] = saturate(abs(gx) + abs(gy));
    }
}

int main(int argc, char **argv) {
  Trial trial = new_trial(argc, argv, BYTES);
  while (repeat(&trial))
    sobel(trial.width, trial.height, trial.in, trial.out);
  return end_trial(&trial);
}
