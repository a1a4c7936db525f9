// Each way to write a border, on images from one pixel to several tiles, between guard pages.
// RUN: %{compare} %s --nests 16
// RUN: %{marked} %s | %{opt} -disable-output -passes=stencil-plan | FileCheck %s
// CHECK-COUNT-14: staged: array {{[01]}}, window 3 x 3, 9 accesses, bordered
// CHECK-COUNT-2: staged: array {{[01]}}, window 3 x 3, 9 accesses{{$}}
#include "../Inputs/case.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
static int by_ternaries(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }
static int by_macros(int i, int n) { return MIN(MAX(i, 0), n - 1); }
static int by_returns(int i, int n) {
  if (i < 0) return 0;
  if (i > n - 1) return n - 1;
  return i;
}
static size_t by_unsigned(size_t i, size_t n) { return i == (size_t)-1 ? 0 : i == n ? n - 1 : i; }
static int by_remainder(int i, int n) { return (i + n) % n; }
static int by_two_remainders(int i, int n) { return (i % n + n) % n; }
static int by_ifs(int i, int n) {
  if (i < 0) i += n;
  else if (i >= n) i -= n;
  return i;
}
static int by_rare_remainder(int i, int n) {
  if (i < 0 || i >= n) i = (i + n) % n;
  return i;
}
static int by_reflection(int i, int n) { return i < 0 ? -i - 1 : i >= n ? 2 * n - 1 - i : i; }
static int by_abs(int i, int n) { return n == 1 ? 0 : n - 1 - abs(n - 1 - abs(i)); }
static int by_period(int i, int n) {
  i = (i + 2 * n) % (2 * n);
  return i < n ? i : 2 * n - 1 - i;
}

// No two weights are equal, so that neighbours cannot change places unnoticed.
#define FILTER(name, pixel) \
  KERNEL void name(int h, int w, int *out, const short *in) { \
    _Pragma("stencil") for (int y = 0; y < h; y++) for (int x = 0; x < w; x++) { \
      int sum = 0; \
      for (int v = y - 1; v <= y + 1; v++) \
        for (int u = x - 1; u <= x + 1; u++) sum = 3 * sum + (pixel); \
      out[y * w + x] = sum; \
    } \
  }
#define BOTH(f) FILTER(filter_##f, in[f(v, h) * w + f(u, w)])
#define SIDES(name, before, after) \
  KERNEL void name(int h, int w, int *out, const short *in) { \
    _Pragma("stencil") for (int y = 0; y < h; y++) { \
      const short *up = in + before(y, h) * w, *row = in + y * w, *down = in + after(y, h) * w; \
      for (int x = 0; x < w; x++) { \
        int l = before(x, w), r = after(x, w); \
        out[y * w + x] = up[l] + 2 * up[x] + 3 * up[r] + 4 * row[l] + 5 * row[x] + 6 * row[r] + \
                         7 * down[l] + 8 * down[x] + 9 * down[r]; \
      } \
    } \
  }
#define STAY_LOW(i, n) (i > 0 ? i - 1 : 0)
#define STAY_HIGH(i, n) (i + (i < n - 1))
#define ROUND_LOW(i, n) (i ? i - 1 : n - 1)
#define ROUND_HIGH(i, n) ((i + 1) % n)

BOTH(by_ternaries)
BOTH(by_macros)
BOTH(by_returns)
BOTH(by_unsigned)
BOTH(by_remainder)
BOTH(by_two_remainders)
BOTH(by_ifs)
BOTH(by_rare_remainder)
BOTH(by_reflection)
BOTH(by_abs)
BOTH(by_period)
FILTER(cylinder, in[by_ternaries(v, h) * w + by_remainder(u, w)])
SIDES(one_sided_clamp, STAY_LOW, STAY_HIGH)
SIDES(one_sided_wrap, ROUND_LOW, ROUND_HIGH)
FILTER(constant, v < 0 || v >= h || u < 0 || u >= w ? 77 : in[v * w + u])
FILTER(skip, (unsigned)v < (unsigned)h && (unsigned)u < (unsigned)w ? in[v * w + u] : sum)

int main(void) {
  static void (*const filters[])(int, int, int *, const short *) = {
      filter_by_ternaries, filter_by_macros, filter_by_returns, filter_by_unsigned,
      filter_by_remainder, filter_by_two_remainders, filter_by_ifs, filter_by_rare_remainder,
      filter_by_reflection, filter_by_abs, filter_by_period, cylinder, one_sided_clamp,
      one_sided_wrap, constant, skip};
  static const int sizes[][2] = {{1, 1}, {1, 40}, {11, 1}, {2, 3}, {8, 32}, {9, 33}, {27, 100}};
  for (int k = 0; k < 7; k++)
    for (int f = 0; f < 16; f++) {
      int h = sizes[k][0], w = sizes[k][1], *out = ints(h * w);
      printf("%d x %d, %d: ", h, w, f);
      AFTER(filters[f](h, w, out, shorts(h * w)), out, h * w);
    }
}
