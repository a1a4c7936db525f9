// Heat spreads through a plate from a few hot shapes. Writes the final temperatures to heat.ppm.
// The default plate is far larger than a cache, so each step on its own would wait for memory.
//
//   usage: heat [width height steps]
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PIXELS_PER_SIDE = 1000 };

// One explicit Euler step of du/dt = laplacian(u); the edge keeps its temperature.
static void diffuse(int width, int height, const double *u, double *next) {
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 1; x++) {
      int at = y * width + x;
      next[at] = u[at] + 0.24 * (u[at - 1] + u[at + 1] + u[at - width] + u[at + width] - 4 * u[at]);
    }
}

// A hot ring, three hot bars of growing width, and a lower edge that is hot at the right.
static double initial_temperature(int width, int height, int x, int y) {
  double across = (double)x / width, down = (double)y / height;
  double dx = x - 0.3 * width, dy = y - 0.45 * height, radius = sqrt(dx * dx + dy * dy) / height;
  if (y == height - 1)
    return 20 + 80 * across;
  if (radius > 0.16 && radius < 0.27)
    return 100;
  for (int bar = 0; bar < 3; bar++)
    if (fabs(across - 0.62 - 0.12 * bar) < 0.012 * (bar + 1) && down > 0.18 && down < 0.72)
      return 100;
  return 20;
}

static int channel(double level) {
  return (int)(255 * fmin(fmax(level, 0), 1));
}

// From black at 20 degrees through red and yellow to white at 100. A large plate is sampled.
static int write_picture(const char *name, int width, int height, const double *u) {
  FILE *file = fopen(name, "wb");
  if (!file)
    return 0;
  int stride = 1 + ((width > height ? width : height) - 1) / MOST_PIXELS_PER_SIDE;
  fprintf(file, "P6\n%d %d\n255\n", 1 + (width - 1) / stride, 1 + (height - 1) / stride);
  for (int y = 0; y < height; y += stride)
    for (int x = 0; x < width; x += stride)
      for (int colour = 0; colour < 3; colour++)
        putc(channel(3 * (u[y * width + x] - 20) / 80 - colour), file);
  return fclose(file) == 0;
}

int main(int argc, char **argv) {
  int width = argc > 3 ? (int)strtol(argv[1], NULL, 10) : 4800;
  int height = argc > 3 ? (int)strtol(argv[2], NULL, 10) : 3200;
  int steps = argc > 3 ? (int)strtol(argv[3], NULL, 10) : 300;
  if ((argc != 1 && argc != 4) || width < 3 || height < 3 || (double)width * height > 1e9) {
    fprintf(stderr, "usage: heat [width height steps], at least 3 x 3 and at most 1e9 points\n");
    return 2;
  }

  double *grids = calloc(2 * (size_t)width * height, sizeof *grids);
  if (!grids) {
    perror("heat");
    return 1;
  }
  double *u = grids, *next = grids + width * height;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      u[y * width + x] = next[y * width + x] = initial_temperature(width, height, x, y);

#pragma stencil
  for (int step = 0; step < steps; step++) {
    diffuse(width, height, u, next);
    double *previous = u;
    u = next;
    next = previous;
  }

  double total = 0, hottest = 0;
  for (int at = 0; at < width * height; at++) {
    total += u[at];
    hottest = fmax(hottest, u[at]);
  }
  printf("%d x %d points after %d steps\n", width, height, steps);
  printf("mean %.17g, hottest %.17g\n", total / width / height, hottest);

  int written = write_picture("heat.ppm", width, height, u);
  if (!written)
    perror("heat.ppm");
  free(grids);
  return !written;
}
