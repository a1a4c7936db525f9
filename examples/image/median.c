// A 3 x 3 median, which removes specks and keeps edges. Each window is sorted by insertion.
//
//   usage: median [in.png [out.png]]
#include "picture.h"

static void median(int w, int h, const uint8_t in[h][w][4], uint8_t out[h][w][4]) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      for (int c = 0; c < 4; c++) {
        uint8_t sorted[9];
        int count = 0;
        for (int dy = -1; dy <= 1; dy++)
          for (int dx = -1; dx <= 1; dx++) {
            uint8_t value = in[clamp(y + dy, h)][clamp(x + dx, w)][c];
            int at = count++;
            for (; at > 0 && sorted[at - 1] > value; at--)
              sorted[at] = sorted[at - 1];
            sorted[at] = value;
          }
        out[y][x][c] = sorted[4];
      }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  median(w, h, in.pixels, out.pixels);
  write_picture(file_argument(argc, argv, 2, "median.png"), out);
  free(in.pixels);
  free(out.pixels);
  return 0;
}
