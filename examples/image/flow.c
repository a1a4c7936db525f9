// Optical flow between two frames by Horn and Schunck's method. Grey is at rest; motion to the
// right is red, to the left cyan, downwards yellow and upwards blue.
//
//   usage: flow [first.png second.png [out.png [iterations]]]
#include "picture.h"

typedef struct {
  float x, y, t;
} Slope;

typedef struct {
  float u, v;
} Motion;

enum { SMOOTHNESS = 400 };

static void differentiate(int w, int h, const uint8_t a[h][w][4], const uint8_t b[h][w][4],
                          Slope slope[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      Slope sum = {0, 0, 0};
      for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++) {
          int v = min(y + dy, h - 1), u = min(x + dx, w - 1);
          int before = luminance(a[v][u]), after = luminance(b[v][u]);
          sum.x += (dx ? 0.25f : -0.25f) * (before + after);
          sum.y += (dy ? 0.25f : -0.25f) * (before + after);
          sum.t += 0.25f * (after - before);
        }
      slope[y][x] = sum;
    }
}

// Takes the neighbours' mean motion, and corrects it towards one that explains the change.
static void relax(int w, int h, const Slope slope[h][w], const Motion m[h][w], Motion next[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int up = max(y - 1, 0), down = min(y + 1, h - 1), l = max(x - 1, 0), r = min(x + 1, w - 1);
      float u = (m[up][x].u + m[down][x].u + m[y][l].u + m[y][r].u) / 4;
      float v = (m[up][x].v + m[down][x].v + m[y][l].v + m[y][r].v) / 4;
      Slope s = slope[y][x];
      float error = (s.x * u + s.y * v + s.t) / (SMOOTHNESS + s.x * s.x + s.y * s.y);
      next[y][x] = (Motion){u - s.x * error, v - s.y * error};
    }
}

static void paint(int w, int h, const Motion m[h][w], uint8_t out[h][w][4]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int right = (int)(100 * m[y][x].u), down = (int)(100 * m[y][x].v);
      out[y][x][RED] = saturate(128 + right + down / 2);
      out[y][x][GREEN] = saturate(128 - right / 2 + down / 2);
      out[y][x][BLUE] = saturate(128 - right / 2 - down);
      out[y][x][ALPHA] = 255;
    }
}

int main(int argc, char **argv) {
  int iterations = argument(argc, argv, 4, 0, 200);
  const char *second = file_argument(argc, argv, 2, "sample-later.png");
  Picture a = read_picture(file_argument(argc, argv, 1, "sample.png")), b = read_picture(second);
  int w = a.width, h = a.height;
  if (b.width != w || b.height != h)
    fail(second, "its size differs from the first frame's");
  Picture out = new_picture("the result", w, h);
  Slope(*slope)[w] = allocate(h, sizeof *slope);
  Motion(*motion)[w] = allocate(h, sizeof *motion), (*next)[w] = allocate(h, sizeof *next);

#pragma stencil
  {
    differentiate(w, h, a.pixels, b.pixels, slope);
    for (int iteration = 0; iteration < iterations; iteration++) {
      relax(w, h, slope, motion, next);
      Motion(*previous)[w] = motion;
      motion = next;
      next = previous;
    }
    paint(w, h, motion, out.pixels);
  }

  write_picture(file_argument(argc, argv, 3, "flow.png"), out);
  free(a.pixels);
  free(b.pixels);
  free(out.pixels);
  free(slope);
  free(motion);
  free(next);
  return 0;
}
