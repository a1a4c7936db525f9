// Histogram equalisation: spreads the luminance evenly from black to white.
//
//   usage: equalise [in.png [out.png]]
#include "picture.h"

static void equalise(int count, const uint8_t in[count][4], uint8_t out[count][4]) {
  int histogram[256] = {0}, change[256];
#pragma stencil
  for (int at = 0; at < count; at++)
    histogram[luminance(in[at])]++;

  int64_t darker = 0;
  for (int level = 0; level < 256; level++) {
    change[level] = 255 * (2 * darker + histogram[level]) / (2 * count) - level;
    darker += histogram[level];
  }

#pragma stencil
  for (int at = 0; at < count; at++) {
    for (int c = RED; c <= BLUE; c++)
      out[at][c] = saturate(in[at][c] + change[luminance(in[at])]);
    out[at][ALPHA] = in[at][ALPHA];
  }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  equalise(w * h, in.pixels, out.pixels);
  write_picture(file_argument(argc, argv, 2, "equalise.png"), out);
  free(in.pixels);
  free(out.pixels);
  return 0;
}
