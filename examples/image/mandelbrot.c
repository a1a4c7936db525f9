// The Mandelbrot set. The work at a pixel ranges from one iteration to the limit.
//
//   usage: mandelbrot [out.png [width height [limit]]]
#include "picture.h"

static void mandelbrot(int w, int h, uint8_t out[h][w][4], int limit) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      double cr = 3.2 * (x - 0.7 * w) / w, ci = 3.2 * (y - 0.5 * h) / w, zr = 0, zi = 0;
      int count = 0;
      while (count < limit && zr * zr + zi * zi <= 4) {
        double real = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = real;
        count++;
      }
      int glow = count == limit ? 0 : min(count, 64);
      out[y][x][RED] = saturate(12 * glow - 60);
      out[y][x][GREEN] = saturate(8 * glow);
      out[y][x][BLUE] = saturate(glow < 8 ? 20 * glow : 192 - 4 * glow);
      out[y][x][ALPHA] = 255;
    }
}

int main(int argc, char **argv) {
  const char *name = file_argument(argc, argv, 1, "mandelbrot.png");
  int w = argument(argc, argv, 2, 1, 1600), h = argument(argc, argv, 3, 1, 1200);
  Picture out = new_picture(name, w, h);
  mandelbrot(w, h, out.pixels, argument(argc, argv, 4, 1, 500));
  write_picture(name, out);
  free(out.pixels);
  return 0;
}
