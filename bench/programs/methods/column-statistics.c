/* The sums and the extremes of a table's columns, and a recursive filter down them, row by row. */
#include "../speed.h"
KERNEL void measure(int h, int w, const float *table, float *sum, float *most) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      sum[x] += table[y * w + x];
      if (table[y * w + x] > most[x]) most[x] = table[y * w + x];
    }
}
KERNEL void smooth(int h, int w, float gain, float *table) {
#pragma stencil
  for (int y = 1; y < h; y++)
    for (int x = 0; x < w; x++) table[y * w + x] += gain * (table[(y - 1) * w + x] - table[y * w + x]);
}
int main(void) {
  int h = scaled(1080, 2), w = scaled(1920, 2);
  float *table = floats(h * w), *sum = floats(2 * w);
  TIME(30, (smooth(h, w, 0.1f, table), measure(h, w, table, sum, sum + w)), sum, 2 * w);
}
