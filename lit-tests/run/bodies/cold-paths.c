// A path that prints, exits, returns or jumps out leaves a nest a kernel while no point takes it.
// When one does, output, memory and variables are the original's.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <setjmp.h>
#include <stdarg.h>

static void complain(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}
static float limited(float v, int i, int j) {
  if (v > 100) complain("too large at %d,%d\n", i, j), v = 100;
  return v;
}
#define PRINTS(name) KERNEL void name(int n, int m, float *b, const float *a) { \
  _Pragma("stencil") for (int i = 1; i < n - 1; i++) \
    for (int j = 0; j < m; j++) b[i * m + j] += limited(a[(i - 1) * m + j] + a[(i + 1) * m + j], i, j); }
PRINTS(never_prints) /* parallel */
PRINTS(prints) /* serial: line [0-9]+ */

// The path has a loop of its own, which walks a pointer.
KERNEL void clears_on_error(int n, float *b, const float *a, char *log) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (a[i] > 100)
      for (char *at = log; getchar() != EOF; at++) *at = ' ';
    b[i] += a[i];
  }
}

#define RETURNS(name) KERNEL int name(int n, int m, float *b, const float *a) { int count = 0; \
  _Pragma("stencil") for (int i = 0; i < n; i++) \
    for (int j = 0; j < m; j++) { \
      b[i * m + j] += 1; \
      if (a[i * m + j] > 100) return -count; \
      count += a[i * m + j] > 1; \
    } \
  return count; }
RETURNS(never_returns) /* parallel */
RETURNS(returns) /* serial: line [0-9]+ */

#define JUMPS(name) KERNEL void name(int n, int m, float *b, const float *a) { int i, j = -1; float v = 0; \
  _Pragma("stencil") for (i = 0; i < n; i++) { \
    if (a[i * m] < 0) break; \
    for (j = 0; j < m; j++) { \
      v = a[i * m + j]; \
      if (v > 100) goto failed; \
      b[i * m + j] = v; \
    } \
  } \
  printf("done "); \
  failed: printf("%d %d %a\n", i, j, v); }
JUMPS(never_jumps) /* parallel */
JUMPS(jumps) /* serial: line [0-9]+ */

// The tests read what the point has just written.
#define UPDATES(name) KERNEL void name(int n, float *x, float *v, const float *a) { \
  _Pragma("stencil") for (int i = 0; i < n; i++) { \
    v[i] += a[i]; \
    x[i] += v[i]; \
    if (x[i] > 12 || v[i] < 0) printf("%d has left\n", i), x[i] = v[i] = 0; \
  } }
UPDATES(stays_in_range) /* parallel */
UPDATES(leaves_range) /* serial: the call or the jump on line [0-9]+ may be reached */
UPDATES(shares_arrays) /* serial: line [0-9]+|overlap */

#define GROWS(name) KERNEL int name(int n, float *b, const float *a) { \
  _Pragma("stencil") for (int i = 0; i < n; i++) { \
    b[i] = expf(a[i]); \
    if (isinf(b[i])) return i; \
  } \
  return -1; }
GROWS(stays_finite) /* threads */
GROWS(overflows) /* serial: line [0-9]+ */

#define LIMITS(name) KERNEL int name(int n, float *b, const float *a) { int count = 0; \
  _Pragma("stencil") for (int i = 0; i < n; i++) { \
    if (a[i] > 100 && count++ < 3) fprintf(stdout, "large at %d\n", i); \
    b[i] = a[i]; \
  } \
  return count; }
LIMITS(never_counts) /* parallel */
LIMITS(counts_up) /* serial: line [0-9]+ */

// The path shows what the point before, even in the launch before, has left in the window.
#define WINDOWS(name, shown) KERNEL void name(int n, float *b, const float *a, const float *next) { \
  float window[2]; \
  for (int turn = 0; turn < 2; turn++, a = next) \
    _Pragma("stencil") for (int i = 0; i < n - 1; i++) { \
      if (a[i] > 100) fprintf(stdout, "%a\n", shown); \
      window[0] = a[i], window[1] = a[i + 1]; \
      b[i] = window[a[i] > 1]; \
    } }
WINDOWS(keeps_window, a[i]) /* parallel */
WINDOWS(shows_window, window[1]) /* serial: line [0-9]+ */

// The test reads what other points write, so only running the loop can tell.
KERNEL void counts(int n, int *bins, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    if (bins[a[i]]++ == 2000) printf("full at %d\n", i); /* warning: scatter */
}

struct image { int h, w; float *data; };
static jmp_buf recovery;
static float *at(const struct image *image, int y, int x) {
  if (y < 0 || y >= image->h || x < 0 || x >= image->w) {
    printf("%d,%d is outside\n", y, x);
    longjmp(recovery, 1);
  }
  return &image->data[y * image->w + x];
}
static int width(const struct image *image) {
  if (!image) puts("no image"), longjmp(recovery, 1);
  return image->w;
}
#define SHIFTS(name) KERNEL void name(int h, struct image *to, const struct image *from, int by) { \
  _Pragma("stencil") for (int y = 0; y < h; y++) \
    for (int x = 1; x < width(from) - 1; x++) *at(to, y, x) += *at(from, y, x + by); }
SHIFTS(stays_inside) /* parallel */
SHIFTS(goes_outside) /* serial: line [0-9]+ */

// The bound is no promise that the string is that long.
KERNEL int copy_string(int most, uint8_t *to, const uint8_t *from) {
  int i = 0;
#pragma stencil
  do { /* serial: line [0-9]+ */
    if (!from[i]) break;
    to[i] = from[i] + 1;
  } while (++i < most);
  return i;
}

// The pointer may be read only once the test has passed.
KERNEL void scale(int n, float *b, const float *a, const float *factor) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: line [0-9]+ */
    if (a[i] > 0) break;
    b[i] = *factor;
  }
}

// With no columns the rows still print, and what they print was queued.
KERNEL void rows_without_columns(int n, int m, float *b, float *a) {
#pragma stencil
  {
    for (int i = 0; i < n; i++) a[i] += 1; /* parallel */
    for (int i = 0; i < 3; i++) {
      if (!m) printf("%a\n", a[i]);
      for (int j = 0; j < m; j++) b[i * m + j] = 0;
    }
  }
}

// A report of progress is no error: the rows are the nests.
KERNEL void reports_progress(int n, int m, float *b) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    if (i % 16 == 0) printf("row %d\n", i);
    for (int j = 0; j < m; j++) b[i * m + j] *= 2; /* parallel */
  }
}

KERNEL void exits(int n, float *b, const float *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: line [0-9]+ */
    if (a[i] > 100) {
      for (int k = 0; k < i; k += 1000) printf("%a\n", b[k]);
      exit(3);
    }
    b[i] += a[i];
  }
}

int main(void) {
  int n = opaque(40), m = opaque(301);
  float *good = floats(n * m), *bad = floats(n * m), *b = floats(n * m);
  bad[20 * m + 7] = 500;
  AFTER(never_prints(n, m, b, good), b, n * m);
  AFTER(prints(n, m, b, good), b, n * m);
  AFTER(prints(n, m, b, bad), b, n * m);
  SHOW(never_returns(n, m, b, good));
  SHOW(returns(n, m, b, bad));
  AFTER(never_jumps(n, m, b, good), b, n * m);
  AFTER(jumps(n, m, b, bad), b, n * m);
  bad[9 * m] = -1;
  AFTER(jumps(n, m, b, bad), b, n * m);
  jumps(0, m, b, bad), jumps(n, 0, b, bad);

  float *x = floats(n * m), *v = floats(n * m);
  AFTER(stays_in_range(n * m, x, v, good), x, n * m);
  for (int turn = 0; turn < 3; turn++) AFTER(leaves_range(opaque(300), x, v, good), x, n * m);
  x = floats(n * m), x[99] = 7;
  AFTER(shares_arrays(n * m, x, x, good), x, n * m);
  SHOW(stays_finite(n * m, x, good)), SHOW(overflows(n * m, x, bad));
  SHOW(never_counts(n * m, x, good)), SHOW(counts_up(n * m, x, bad));
  AFTER(keeps_window(n * m, x, good, good), x, n * m);
  AFTER(shows_window(3000, x, good, bad + 20 * m + 7), x, n * m);
  counts(n * m, ints(256), bytes(n * m));

  struct image to = {n, m, b}, from = {n, m, good};
  AFTER(stays_inside(n, &to, &from, 1), b, n * m);
  if (!setjmp(recovery)) goes_outside(n, &to, &from, 2);
  if (!setjmp(recovery)) goes_outside(n + 1, &to, &from, 0);
  if (!setjmp(recovery)) goes_outside(n, &to, NULL, 0);
  AFTER(goes_outside(0, &to, NULL, 0), b, n * m);

  for (int turn = 0; turn < 3; turn++) {
    uint8_t *text = bytes(5000), *copy = bytes(5000);
    memset(text, 'a', 5000), text[4999] = 0;
    SHOW(copy_string(opaque(1 << 30), copy, text));
    DIGEST(copy, 5000);
  }
  scale(n * m, b, good, (float *)(intptr_t)opaque(0));
  rows_without_columns(n * m, opaque(0), b, good);
  AFTER(reports_progress(n, m, b), b, n * m);
  AFTER(clears_on_error(n * m, b, good, NULL), b, n * m);
  exits(n * m, b, bad);
}
