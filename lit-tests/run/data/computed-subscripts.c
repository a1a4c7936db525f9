// Borders, look-up tables, offset tables and coordinates that come from the data.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets spirv -DADJACENT -O3
#include "../Inputs/case.h"

static int clamp(int v, int low, int high) { return v < low ? low : v > high ? high : v; }
static const int cx[5] = {0, 1, 0, -1, 0}, cy[5] = {0, 0, 1, 0, -1};

KERNEL void clamped(int n, int m, float *b, const float *a) {
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++) {
      float s = 0;
      for (int v = -2; v <= 2; v++)
        for (int u = -2; u <= 2; u++) s += a[clamp(y + v, 0, n - 1) * m + clamp(x + u, 0, m - 1)];
      b[y * m + x] = s / 25;
    }
}
KERNEL void mirrored(int n, int m, float *b, const float *a) {
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++) {
      int left = abs(x - 1), down = y + 1;
      if (down >= n) down = 2 * n - 2 - down;
      b[y * m + x] = a[y * m + left] - a[down * m + x];
    }
}
KERNEL void push_periodic(int n, int m, float *to, const float *from) {
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++)
      for (int q = 0; q < 5; q++) to[(((y + cy[q] + n) % n) * m + (x + cx[q] + m) % m) * 5 + q] = from[(y * m + x) * 5 + q];
}
KERNEL void push_inside(int n, int m, float *to, const float *from) {
#pragma stencil
  for (int y = 1; y < n - 1; y++) /* parallel */
    for (int x = 1; x < m - 1; x++)
      for (int q = 0; q < 5; q++) to[q * n * m + (y + cy[q]) * m + x + cx[q]] = from[q * n * m + y * m + x];
}
KERNEL void offset_table(int n, int m, float *b, const float *a) {
  int offset[4] = {-m, -1, 1, m};
#pragma stencil
  for (int p = m; p < (n - 1) * m; p++) { /* parallel */
    float low = a[p];
    for (int k = 0; k < 4; k++) low = a[p + offset[k]] < low ? a[p + offset[k]] : low;
    b[p] = low;
  }
}
KERNEL void short_table(int n, float *b, const int *kind, const float *table) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] *= table[kind[i]]; /* parallel */
}
KERNEL void table_shorter_than_a_byte(int n, uint8_t *image, const uint8_t *table) {
#pragma stencil
  for (int i = 0; i < n; i++) image[i] = table[image[i]]; /* parallel */
}
KERNEL void backtrace(int n, int m, float *b, const float *a, const float *speed) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) {
      float x = j - 5 * (speed[i * m + j] - 1);
      if (x < 0) x = 0;
      if (x > m - 1.5f) x = m - 1.5f;
      int j0 = (int)x;
      b[i * m + j] = (j0 + 1 - x) * a[i * m + j0] + (x - j0) * a[i * m + j0 + 1];
    }
}
KERNEL void upsample(int n, int m, float *fine, const float *coarse) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < m; j++) fine[i * m + j] += coarse[(i >> 1) * ((m + 1) / 2) + j / 2];
}
KERNEL void neighbour_list(int n, float *b, const float *a, const int (*next)[3]) {
#pragma stencil
  for (int c = 0; c < n; c++) /* parallel */
    for (int f = 0; f < 3; f++)
      if (next[c][f] >= 0) b[c] += a[next[c][f]] - a[c];
}
KERNEL void table_search(int n, float *restrict b, const float *a, const float *knots) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    int k = 0;
    while (knots[k + 1] < a[i]) k++;
    b[i] = k + a[i] - knots[k];
  }
}
KERNEL void gather_in_place(int n, float *b, const float *a, const int *from) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = a[from[i]] + 1; /* serial: overlap */
}
int main(void) {
  static const int sizes[][2] = {{37, 66}, {3, 3}, {32, 32}};
  for (int k = 0; k < 3; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m, *next = indices(3 * size, size + 1);
    float *a = floats(size), *b = floats(size), *f = floats(5 * size), *g = floats(5 * size), *knots = floats(4);
    uint8_t *image = bytes(size);
    for (int i = 0; i < size; i++) image[i] %= 100;
    for (int i = 0; i < 3 * size; i++) next[i]--;
    for (int i = 0; i < 4; i++) knots[i] = 0.4f + 0.4f * i;
    AFTER(clamped(n, m, b, a), b, size);
    AFTER(mirrored(n, m, b, a), b, size);
    AFTER(push_periodic(n, m, g, f), g, 5 * size);
    AFTER(push_inside(n, m, f, g), f, 5 * size);
    AFTER(offset_table(n, m, b, a), b, size);
    AFTER(short_table(size, b, indices(size, 6), floats(6)), b, size);
    AFTER(table_shorter_than_a_byte(size, image, bytes(100)), image, size);
    AFTER(backtrace(n, m, b, a, floats(size)), b, size);
    AFTER(upsample(n, m, b, floats((n + 1) / 2 * ((m + 1) / 2))), b, size);
    AFTER(neighbour_list(size, b, a, (void *)next), b, size);
    AFTER(table_search(size, b, a, knots), b, size);
    AFTER(gather_in_place(size, b, b, indices(size, size)), b, size);
  }
}
