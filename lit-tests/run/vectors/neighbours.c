// Loads along a row share their vectors, and touch no element that no point reads: each input starts
// or ends at a page that does not exist.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <sys/mman.h>

enum { PAGE = 4096, BYTES = 16 * PAGE, ROWS = 7 };

KERNEL void five(int h, int w, double *out, const double *in) {
#pragma stencil
  for (int y = 1; y < h - 1; y++) /* vectors */
    for (int x = 1; x < w - 1; x++)
      out[y * w + x] = in[y * w + x] + 2 * in[(y - 1) * w + x] + 3 * in[(y + 1) * w + x] +
                       4 * in[y * w + x - 1] + 5 * in[y * w + x + 1];
}
KERNEL void nine(int h, int w, float **out, float **in) {
#pragma stencil
  for (int y = 1; y < h - 1; y++) /* vectors */
    for (int x = 1; x < w - 1; x++)
      out[y][x] += in[y - 1][x - 1] + 2 * in[y - 1][x] + 3 * in[y - 1][x + 1] + 4 * in[y][x - 1] +
                   5 * in[y][x] + 6 * in[y][x + 1] + 7 * in[y + 1][x - 1] + 8 * in[y + 1][x] +
                   9 * in[y + 1][x + 1];
}
// As far apart as a vector is long, and farther.
KERNEL void gaps(int n, double *out, const double *in) {
#pragma stencil
  for (int i = 0; i < n - 19; i++) /* vectors */
    out[i] = in[i] + 2 * in[i + 3] + 3 * in[i + 11] + 4 * in[i + 16] + 5 * in[i + 19];
}
KERNEL void after_a_store(int n, float *first, float *second, const float *in, const int *counts) {
#pragma stencil
  for (int i = 0; i < n - 2; i++) { /* vectors */
    first[i] = in[i + 1] - in[i] + (float)(counts[i + 2] - counts[i]);
    second[i] += in[i + 2] * first[i];
  }
}

int main(void) {
  char *low = mmap(NULL, BYTES + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  low += PAGE;
  mprotect(low, BYTES, PROT_READ | PROT_WRITE);
  double *wide = doubles(BYTES), *doubles_in = doubles(BYTES);
  float *narrow = floats(BYTES), *floats_in = floats(BYTES), *out_rows[ROWS], *in_rows[ROWS];
  int *counts = ints(BYTES);
  for (int w = 3; w < 450; w += w < 40 ? 1 : 29)
    for (int at_end = 0; at_end < 2; at_end++) {
      int h = ROWS - w % 2, n = h * w;
      double *in = at_end ? (double *)(low + BYTES) - n : (double *)low;
      memcpy(in, doubles_in, n * sizeof *in);
      AFTER(five(h, w, wide + w % 5, in), wide, n + 8);
      AFTER(gaps(n, wide + w % 3, in), wide, n + 8);
      float *pixels = at_end ? (float *)(low + BYTES) - n : (float *)low;
      memcpy(pixels, floats_in, n * sizeof *pixels);
      for (int y = 0; y < h; y++)
        out_rows[y] = narrow + y * (w + 1), in_rows[y] = pixels + (h - 1 - y) * w;
      AFTER(nine(h, w, out_rows, in_rows), narrow, n + h);
      AFTER(after_a_store(n, narrow, narrow + n, pixels, counts), narrow, 2 * n);
      AFTER(after_a_store(n, narrow, pixels, floats_in, counts), pixels, n);
    }
}
