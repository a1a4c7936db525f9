/* A box blur of RGBA pixels by running sums, along the rows and then down the columns. */
#include "../speed.h"
static void blur_line(const uint8_t *in, uint8_t *out, int n, int step, int radius) {
  int sum[4] = {0}, size = 2 * radius + 1;
  for (int i = -radius; i <= radius; i++)
    for (int c = 0; c < 4; c++) sum[c] += in[(i < 0 ? 0 : i) * step + c];
  for (int i = 0; i < n; i++) {
    int enters = i + radius + 1 < n ? i + radius + 1 : n - 1, leaves = i - radius > 0 ? i - radius : 0;
    for (int c = 0; c < 4; c++) {
      out[i * step + c] = sum[c] / size;
      sum[c] += in[enters * step + c] - in[leaves * step + c];
    }
  }
}
KERNEL void blur(int h, int w, int radius, uint8_t *image, uint8_t *spare) {
  PARALLEL
  for (int y = 0; y < h; y++) blur_line(image + 4 * y * w, spare + 4 * y * w, w, 4, radius);
  PARALLEL
  for (int x = 0; x < w; x++) blur_line(spare + 4 * x, image + 4 * x, h, 4 * w, radius);
}
int main(void) {
  int h = scaled(600, 2), w = scaled(900, 2);
  uint8_t *image = bytes(4 * h * w), *spare = bytes(4 * h * w);
  TIME(5, blur(h, w, opaque(7), image, spare), image, 4 * h * w);
}
