// While loops, do loops and loops that are counted by a pointer.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"

KERNEL int whiles(int n, int m, float *b, const float *a) {
  int i = 1, j = -1;
#pragma stencil
  while (i < n - 1) { /* parallel */
    j = 1;
    while (j < m - 1) {
      b[i * m + j] = a[(i - 1) * m + j] - a[(i + 1) * m + j + 1];
      j++;
    }
    ++i;
  }
  return 1000 * i + j;
}
KERNEL int count_down(int n, float *b, const float *a) {
#pragma stencil
  while (n--) *b++ = *a++ * 0.5f; /* parallel */
  return n;
}
KERNEL int at_least_once(int n, float *b, const float *a) {
  int i = 0;
#pragma stencil
  do { /* parallel */
    b[i] += a[i];
  } while (++i < n);
  return i;
}
KERNEL long up_to_end(float *out, const float *p, const float *end) {
  float *q = out;
#pragma stencil
  for (; p < end; p++, q++) *q = p[-1] + p[0]; /* parallel */
  return q - out;
}
KERNEL void mirror(int n, float *out, const float *in) {
  const float *p = in + n;
#pragma stencil
  while (p != in) *out++ = *--p; /* parallel */
}
KERNEL long scanlines(int h, int w, int stride, uint8_t *dst, const uint8_t *src) {
  uint8_t *start = dst;
  int x, skip = stride - w;
#pragma stencil
  for (; h > 0; h--) { /* parallel */
    for (x = w; x; x--) {
      *dst++ = (src[0] + src[stride] + 1) >> 1;
      src++;
    }
    src += skip, dst += skip;
  }
  return dst - start;
}
KERNEL void three_rows(int n, int m, float *out, const float *in) {
  const float *above = in, *here = in + m, *below = in + 2 * m;
  int i, j;
#pragma stencil
  for (i = 1; i < n - 1; i++, above += m, here += m, below += m) /* parallel */
    for (j = 0; j < m; j++) out[i * m + j] = above[j] - 2 * here[j] + below[j];
}
KERNEL int running_index(int n, int m, float *out, const float *in) {
  int i, j, k = 0;
#pragma stencil
  for (i = 1; i < n; i++) /* parallel */
    for (j = 1; j < m; j++) out[k++] = in[i * m + j] - in[(i - 1) * m + j - 1];
  return k;
}
KERNEL void forever(int n, float *b, const float *a) {
  int i = 0;
#pragma stencil
  for (;;) { /* parallel */
    if (i >= n) break;
    b[i] -= a[i];
    i++;
  }
}
KERNEL void grey(unsigned pixels, uint8_t *out, const uint8_t *rgb) {
#pragma stencil
  while (pixels-- > 0) { /* parallel */
    int r = *rgb++, g = *rgb++, b = *rgb++;
    *out++ = (77 * r + 150 * g + 29 * b) >> 8;
  }
}
int main(void) {
  static const int sizes[][2] = {{37, 53}, {1, 1}, {3, 2}, {2, 70}, {70, 3}};
  for (int k = 0; k < 5; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m;
    float *a = floats(size), *b = floats(size);
    uint8_t *src = bytes(3 * size), *dst = bytes(size);
    AFTER(SHOW(whiles(n, m, b, a)), b, size);
    AFTER(SHOW(count_down(size - 1, b, a)), b, size);
    AFTER(SHOW(at_least_once(size - 1, b, a)), b, size);
    AFTER(SHOW(up_to_end(b, a + 1, a + size)), b, size);
    AFTER(mirror(size, b, a), b, size);
    AFTER(SHOW(scanlines(n - 1, m - 1, m, dst, src)), dst, size);
    AFTER(three_rows(n, m, b, a), b, size);
    AFTER(SHOW(running_index(n, m, b, a)), b, size);
    AFTER(forever(size, b, a), b, size);
    AFTER(grey(size, dst, src), dst, size);
  }
}
