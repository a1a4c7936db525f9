// Sobel's edge detector: the length of the gradient of the luminance, with clamped borders.
//
//   usage: sobel [in.png [out.png]]
#include "picture.h"

#include <math.h>

static void sobel(int w, int h, const uint8_t in[h][w][4], uint8_t out[h][w][4],
                  uint8_t grey[h][w]) {
#pragma stencil scratch(grey[0 : h][0 : w])
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        grey[y][x] = luminance(in[y][x]);
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int u = clamp(y - 1, h), d = clamp(y + 1, h), l = clamp(x - 1, w), r = clamp(x + 1, w);
        int gx = grey[u][r] - grey[u][l] + 2 * (grey[y][r] - grey[y][l]) + grey[d][r] - grey[d][l];
        int gy = grey[d][l] - grey[u][l] + 2 * (grey[d][x] - grey[u][x]) + grey[d][r] - grey[u][r];
        uint8_t edge = saturate((int)sqrtf(gx * gx + gy * gy));
        out[y][x][RED] = out[y][x][GREEN] = out[y][x][BLUE] = edge;
        out[y][x][ALPHA] = in[y][x][ALPHA];
      }
  }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  void *grey = allocate(w * h, 1);
  sobel(w, h, in.pixels, out.pixels, grey);
  write_picture(file_argument(argc, argv, 2, "sobel.png"), out);
  free(in.pixels);
  free(out.pixels);
  free(grey);
  return 0;
}
