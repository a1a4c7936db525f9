// Counters of every width, steps other than one, and their values after the loop.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <limits.h>

KERNEL int narrow(short n, unsigned char m, float *b, const float *a) {
  short i;
  unsigned char j = 9;
#pragma stencil
  for (i = 0; i < n; i++) /* parallel */
    for (j = 1; j < m; j++) b[i * m + j] = a[i * m + j - 1] + j;
  return 1000 * i + j;
}
KERNEL int narrow_counter_wide_bound(int n, float *b, const float *a) {
  unsigned short i;
#pragma stencil
  for (i = 0; i < n; i++) b[i] += a[i]; /* parallel */
  return i;
}
KERNEL int by_threes(int n, int m, float *b, const float *a) {
  int i, j = 0;
#pragma stencil
  for (i = n - 1; i >= 0; i -= 3) /* parallel */
    for (j = 2; j <= m - 1; j += 5) b[i * m + j] = a[i * m + j - 2] * i;
  return 1000 * i + j;
}
KERNEL int run_time_step(int n, int m, int step, float *b, const float *a) {
  int i, j = 0;
#pragma stencil
  for (i = 0; i < n; i += step) /* parallel */
    for (j = step; j < m; j += 2 * step) b[i * m + j] -= a[i * m + j - step];
  return 1000 * i + j;
}
KERNEL unsigned inclusive(unsigned last, float *b, const float *a) {
  unsigned i;
#pragma stencil
  for (i = 1; i <= last; i++) b[i] = a[i - 1] / i; /* parallel */
  return i;
}
KERNEL void until_it_wraps(size_t n, float *b, const float *a) {
#pragma stencil
  for (size_t i = n - 1; i < n; i--) b[i] += a[n - 1 - i]; /* parallel */
}
KERNEL void near_the_limit(int first, float *b) {
#pragma stencil
  for (int i = first; i < INT_MAX; i++) b[i - first] += i % 7; /* parallel */
}
KERNEL void centred(long r, float *b, const float *a) {
#pragma stencil
  for (long long k = -r; k <= r; k++) b[k] = a[-k] * (k / 3) + k % 3; /* parallel */
}
KERNEL void axpy(int n, float alpha, const float *x, int incx, float *y, int incy) {
  int i, ix = incx < 0 ? (1 - n) * incx : 0, iy = incy < 0 ? (1 - n) * incy : 0;
#pragma stencil
  for (i = 0; i < n; i++) { /* parallel */
    y[iy] += alpha * x[ix];
    ix += incx;
    iy += incy;
  }
}
KERNEL void unrolled(int n, float *b, const float *a) {
  int i;
#pragma stencil
  {
    for (i = 0; i + 3 < n; i += 4) { /* parallel */
      b[i] += a[i], b[i + 1] += a[i + 1];
      b[i + 2] += a[i + 2], b[i + 3] += a[i + 3];
    }
    for (; i < n; i++) b[i] += a[i]; /* parallel */
  }
}
KERNEL void meet_in_the_middle(int n, float *b) {
  int i, j;
  float t;
#pragma stencil
  for (i = 0, j = n - 1; i < j; i++, j--) t = b[i], b[i] = b[j], b[j] = t; /* parallel */
}
KERNEL void unsigned_step(unsigned n, unsigned step, float *b) {
#pragma stencil
  for (unsigned i = 0; i < n; i += step) b[i] = -b[i]; /* parallel */
}
int main(void) {
  static const int sizes[][2] = {{41, 255}, {1, 1}, {4, 7}, {66, 3}};
  for (int k = 0; k < 4; k++) {
    int n = sizes[k][0], m = sizes[k][1], size = n * m, r = (size - 1) / 2;
    float *a = floats(size), *b = floats(size);
    AFTER(SHOW(narrow(n, m, b, a)), b, size);
    AFTER(SHOW(narrow_counter_wide_bound(size, b, a)), b, size);
    AFTER(SHOW(by_threes(n, m, b, a)), b, size);
    AFTER(SHOW(run_time_step(n, m, k + 1, b, a)), b, size);
    AFTER(SHOW(inclusive(size - 1, b, a)), b, size);
    AFTER(until_it_wraps(size, b, a), b, size);
    AFTER(near_the_limit(INT_MAX - size, b), b, size);
    AFTER(centred(r, b + r, a + r), b, size);
    AFTER(axpy(n, 2, a, k % 2 ? m : -m, b, k < 2 ? -1 : m), b, size);
    AFTER(unrolled(size, b, a), b, size);
    AFTER(meet_in_the_middle(size, b), b, size);
    AFTER(unsigned_step(size, k + 2, b), b, size);
  }
}
