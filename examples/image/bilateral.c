// A bilateral filter smooths grain but not edges: a neighbour counts for less the farther it is,
// and the more its colour differs. Neighbours outside the picture are skipped.
//
//   usage: bilateral [in.png [out.png]]
#include "picture.h"

#include <math.h>

enum { RADIUS = 4, MOST_DIFFERENCE = 3 * 255 };

static float bell(float value, float sigma) {
  return expf(-0.5f * value * value / (sigma * sigma));
}

static void bilateral(int w, int h, const uint8_t in[h][w][4], uint8_t out[h][w][4]) {
  float near[RADIUS + 1], alike[MOST_DIFFERENCE + 1];
  for (int d = 0; d <= RADIUS; d++)
    near[d] = bell(d, 2.5f);
  for (int d = 0; d <= MOST_DIFFERENCE; d++)
    alike[d] = bell(d, 45);

#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      float sum[3] = {0}, total = 0;
      for (int v = y - RADIUS; v <= y + RADIUS; v++)
        for (int u = x - RADIUS; u <= x + RADIUS; u++) {
          if (v < 0 || v >= h || u < 0 || u >= w)
            continue;
          int difference = 0;
          for (int c = RED; c <= BLUE; c++)
            difference += abs(in[v][u][c] - in[y][x][c]);
          float weight = near[abs(v - y)] * near[abs(u - x)] * alike[difference];
          for (int c = RED; c <= BLUE; c++)
            sum[c] += weight * in[v][u][c];
          total += weight;
        }
      for (int c = RED; c <= BLUE; c++)
        out[y][x][c] = (uint8_t)rintf(sum[c] / total);
      out[y][x][ALPHA] = in[y][x][ALPHA];
    }
}

int main(int argc, char **argv) {
  Picture in = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = in.width, h = in.height;
  Picture out = new_picture("the result", w, h);
  bilateral(w, h, in.pixels, out.pixels);
  write_picture(file_argument(argc, argv, 2, "bilateral.png"), out);
  free(in.pixels);
  free(out.pixels);
  return 0;
}
