// Raises the contrast of details at several scales. A Laplacian pyramid splits the luminance into
// bands, each half the size of the last, and they are put together again with a gain.
//
//   usage: pyramid [in.png [out.png]]
#include "picture.h"

enum { LEVELS = 5 };

static void shrink(int w, int h, const float fine[h][w], int cw, int ch, float coarse[ch][cw]) {
  static const float weight[5] = {1 / 16.0f, 4 / 16.0f, 6 / 16.0f, 4 / 16.0f, 1 / 16.0f};
#pragma stencil
  for (int y = 0; y < ch; y++)
    for (int x = 0; x < cw; x++) {
      float sum = 0;
      for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
          sum += weight[dy + 2] * weight[dx + 2] * fine[clamp(2 * y + dy, h)][clamp(2 * x + dx, w)];
      coarse[y][x] = sum;
    }
}

// Scales `fine` by `keep`, and adds so many times `coarse`, interpolated linearly.
static void blend(int w, int h, float fine[h][w], float keep, int cw, int ch,
                  const float coarse[ch][cw], float times) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int u = y / 2, d = min((y + 1) / 2, ch - 1), l = x / 2, r = min((x + 1) / 2, cw - 1);
      float between = (coarse[u][l] + coarse[u][r] + coarse[d][l] + coarse[d][r]) / 4;
      fine[y][x] = keep * fine[y][x] + times * between;
    }
}

static void boost(int w, int h, float level[h][w], int levels) {
  if (levels == 1)
    return;
  int cw = (w + 1) / 2, ch = (h + 1) / 2;
  float (*coarse)[cw] = allocate(ch, sizeof *coarse);
  shrink(w, h, level, cw, ch, coarse);
  blend(w, h, level, 1, cw, ch, coarse, -1); // what remains is this level's band
  boost(cw, ch, coarse, levels - 1);
  blend(w, h, level, 1.8f, cw, ch, coarse, 1);
  free(coarse);
}

static void enhance(int w, int h, const uint8_t in[h][w][4], uint8_t out[h][w][4],
                    float grey[h][w]) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++)
      grey[y][x] = luminance(in[y][x]);
  boost(w, h, grey, LEVELS);
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int change = (int)(grey[y][x] - luminance(in[y][x]));
      for (int c = RED; c <= BLUE; c++)
        out[y][x][c] = saturate(in[y][x][c] + change);
      out[y][x][ALPHA] = in[y][x][ALPHA];
    }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  void *grey = allocate(w * h, sizeof(float));
  enhance(w, h, in.pixels, out.pixels, grey);
  write_picture(file_argument(argc, argv, 2, "pyramid.png"), out);
  free(in.pixels);
  free(out.pixels);
  free(grey);
  return 0;
}
