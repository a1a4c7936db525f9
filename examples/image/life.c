// Conway's Life on a torus. The darker a pixel is, the more likely its cell is to start alive.
//
//   usage: life [in.png [out.png [generations]]]
#include "picture.h"

static void step(int w, int h, const uint8_t cells[h][w], uint8_t next[h][w]) {
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int u = y ? y - 1 : h - 1, d = (y + 1) % h, l = x ? x - 1 : w - 1, r = (x + 1) % w;
      int neighbours = cells[u][l] + cells[u][x] + cells[u][r] + cells[y][l] + cells[y][r] +
                       cells[d][l] + cells[d][x] + cells[d][r];
      next[y][x] = neighbours == 3 || (neighbours == 2 && cells[y][x]);
    }
}

int main(int argc, char **argv) {
  int generations = argument(argc, argv, 3, 0, 30);
  Picture picture = read_picture(file_argument(argc, argv, 1, "sample.png"));
  int w = picture.width, h = picture.height;
  uint8_t (*pixels)[w][4] = picture.pixels;
  uint8_t (*cells)[w] = allocate(h, w), (*next)[w] = allocate(h, w);

#pragma stencil
  {
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        cells[y][x] = luminance(pixels[y][x]) < noise(x, y) - 96;
    for (int generation = 0; generation < generations; generation++) {
      step(w, h, cells, next);
      uint8_t (*previous)[w] = cells;
      cells = next;
      next = previous;
    }
    for (int y = 0; y < h; y++)
      for (int x = 0; x < w; x++)
        for (int c = 0; c < 4; c++)
          pixels[y][x][c] = cells[y][x] && c != ALPHA ? 0 : 255;
  }

  write_picture(file_argument(argc, argv, 2, "life.png"), picture);
  free(pixels);
  free(cells);
  free(next);
  return 0;
}
