// Integer histograms in arrays of every storage, and sums into rows and columns.
// RUN: %{compare} %s
#include "../Inputs/case.h"

static unsigned long counts[3][256];

KERNEL void on_the_stack(int n, int m, const uint8_t *image) {
  int h[256] = {0};
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++) h[image[y * m + x]]++;
  DIGEST(h, 256);
}
KERNEL void per_channel(int n, const uint8_t *rgb) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int c = 0; c < 3; c++) ++counts[c][rgb[3 * i + c]];
}
KERNEL void binned(int n, int bins, long *h, const float *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int k = (int)((a[i] - 0.6f) * 1.3f * bins);
    if (k >= 0 && k < bins) h[k] += 1;
  }
}
KERNEL void weighted(int n, int *area, int *moment, const int *label) {
#pragma stencil
  for (int i = 0; i < n; i++) area[label[i]]++, moment[label[i]] -= i % 13; /* parallel */
}
KERNEL void narrow_bins(int n, short *h, const uint8_t *a) {
#pragma stencil
  for (int i = 1; i < n; i++) h[(a[i] >> 4) * 16 + (a[i - 1] >> 4)] += 999; /* parallel */
}
KERNEL void projections(int n, int m, int *rows, int *columns, const uint8_t *image) {
#pragma stencil
  for (int y = 0; y < n; y++)
    for (int x = 0; x < m; x++) rows[y] += image[y * m + x], columns[x] += image[y * m + x]; /* parallel */
}
KERNEL void per_row(int n, int m, int *h, const uint8_t *image) {
#pragma stencil
  for (int y = 0; y < n; y++) /* parallel */
    for (int x = 0; x < m; x++) h[y * 4 + (image[y * m + x] >> 6)]++;
}
KERNEL void counts_its_own_input(int n, int *h, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) h[a[i] & 15]++; /* serial: overlap */
}
int main(void) {
  static const int sizes[][2] = {{120, 93}, {4, 4}, {2, 700}};
  for (int k = 0; k < 3; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m, *label = indices(size, 40);
    int *p = ints(40), *q = ints(40), *rows = ints(4 * n), *columns = ints(m);
    uint8_t *image = bytes(3 * size);
    long *wide = allocate(50 * sizeof *wide);
    short *pairs = shorts(256);
    on_the_stack(n, m, image);
    AFTER(per_channel(size, image), counts, 3);
    AFTER(binned(size, 50, wide, floats(size)), wide, 50);
    AFTER(weighted(size, p, q, label), p, 40), DIGEST(q, 40);
    AFTER(narrow_bins(size, pairs, image), pairs, 256);
    AFTER(projections(n, m, rows, columns, image), rows, n), DIGEST(columns, m);
    AFTER(per_row(n, m, rows, image), rows, 4 * n);
    AFTER(counts_its_own_input(size, label, label), label, size);
  }
}
