// A Gaussian blur of any width, along the rows and then down the columns, with mirrored borders.
//
//   usage: gaussian [in.png [out.png [sigma]]]
#include "picture.h"

#include <math.h>

enum { MOST_SIGMA = 100 };

// Reflects an index at the picture's edges, as often as it takes.
static int mirror(int index, int count) {
  int at = (index < 0 ? -1 - index : index) % (2 * count);
  return at < count ? at : 2 * count - 1 - at;
}

static void gaussian(int w, int h, const uint8_t in[h][w][4], uint8_t out[h][w][4],
                     float rows[h][w][4], int sigma) {
  int radius = 3 * sigma;
  float weight[6 * MOST_SIGMA + 1], total = 0;
  for (int d = -radius; d <= radius; d++)
    total += weight[d + radius] = expf(-0.5f * d * d / (sigma * sigma));

#pragma stencil scratch(rows[0 : h][0 : w][0 : 4])
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        for (int c = 0; c < 4; c++) {
          float sum = 0;
          for (int d = -radius; d <= radius; d++)
            sum += weight[d + radius] * in[y][mirror(x + d, w)][c];
          rows[y][x][c] = sum / total;
        }
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        for (int c = 0; c < 4; c++) {
          float sum = 0;
          for (int d = -radius; d <= radius; d++)
            sum += weight[d + radius] * rows[mirror(y + d, h)][x][c];
          out[y][x][c] = saturate((int)rintf(sum / total));
        }
  }
}

int main(int argc, char **argv) {
  int sigma = argument(argc, argv, 3, 1, 2);
  if (sigma > MOST_SIGMA)
    fail(argv[3], "sigma may be at most 100");
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  void *rows = allocate(w * h, sizeof(float[4]));
  gaussian(w, h, in.pixels, out.pixels, rows, sigma);
  write_picture(file_argument(argc, argv, 2, "gaussian.png"), out);
  free(in.pixels);
  free(out.pixels);
  free(rows);
  return 0;
}
