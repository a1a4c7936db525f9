// Finds corners by Harris's measure (harris.h), and marks them in red on a grey copy.
//
//   usage: harris [in.png [out.png]]
#include "harris.h"
#include "picture.h"

// A light blur keeps specks from counting as corners.
static void soften(int w, int h, const uint8_t in[h][w][4], float grey[h][w]) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int sum = 0;
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
          sum += luminance(in[clamp(y + dy, h)][clamp(x + dx, w)]);
      grey[y][x] = sum / (9 * 255.0f);
    }
}

// Marks each pixel that is next to one whose score is near the best.
static void mark(int w, int h, const uint8_t in[h][w][4], const float score[h][w],
                 uint8_t out[h][w][4]) {
  float best = 0;
#pragma stencil
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        if (score[y][x] > best)
          best = score[y][x];
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++) {
        int corner = 0;
        for (int v = max(y - 1, 0); v <= min(y + 1, h - 1); v++)
          for (int u = max(x - 1, 0); u <= min(x + 1, w - 1); u++)
            corner |= score[v][u] > 0.02f * best;
        out[y][x][RED] = corner ? 255 : luminance(in[y][x]);
        out[y][x][GREEN] = out[y][x][BLUE] = corner ? 0 : luminance(in[y][x]);
        out[y][x][ALPHA] = in[y][x][ALPHA];
      }
  }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  float (*planes)[h][w] = allocate(4, sizeof *planes);
  soften(w, h, in.pixels, planes[0]);
  harris(w, h, planes[0], planes[1], planes[2], planes[3]);
  mark(w, h, in.pixels, planes[1], out.pixels);
  write_picture(file_argument(argc, argv, 2, "harris.png"), out);
  free(in.pixels);
  free(out.pixels);
  free(planes);
  return 0;
}
