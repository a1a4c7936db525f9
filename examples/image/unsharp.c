// An unsharp mask: each colour moves away from its 5 x 5 blur, unless the difference is mere grain.
//
//   usage: unsharp [in.png [out.png]]
#include "picture.h"

enum { GRAIN = 4, PERCENT = 150 };

static void unsharp(int w, int h, const uint8_t in[h][w][4], uint8_t out[h][w][4]) {
  static const int weight[5] = {1, 4, 6, 4, 1};
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      for (int c = RED; c <= BLUE; c++) {
        int sum = 0;
        for (int dy = -2; dy <= 2; dy++)
          for (int dx = -2; dx <= 2; dx++)
            sum += weight[dy + 2] * weight[dx + 2] * in[clamp(y + dy, h)][clamp(x + dx, w)][c];
        int detail = in[y][x][c] - (sum + 128) / 256;
        if (abs(detail) <= GRAIN)
          detail = 0;
        out[y][x][c] = saturate(in[y][x][c] + detail * PERCENT / 100);
      }
      out[y][x][ALPHA] = in[y][x][ALPHA];
    }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  unsharp(w, h, in.pixels, out.pixels);
  write_picture(file_argument(argc, argv, 2, "unsharp.png"), out);
  free(in.pixels);
  free(out.pixels);
  return 0;
}
