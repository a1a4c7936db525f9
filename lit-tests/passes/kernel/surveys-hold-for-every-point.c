// The inspector's bounds hold every value in a box, and its extremes are the true ones.
// RUN: %{stencil} -O2 -w -fplugin-arg-stencil-targets=none \
// RUN:   -fplugin-arg-stencil-vectors=avx2 -c %s -o %t.o
// RUN: clang -O1 -I%S/../../.. -DLAUNCH=$(nm %t.o | grep -o '__stencil_v[0-9a-f]*_launch$') \
// RUN:   %S/Inputs/surveyor.c %t.o -o %t
// RUN: %t | FileCheck %s
#include "../../run/Inputs/case.h"
#include <assert.h>
#include <limits.h>

extern int surveyed_bounds, surveyed_extremes, surveyed_exactly, surveyed_loosely;
enum { N = 200 };
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// Each operation, on operands that rise, fall, cross zero and wrap around.
#define TESTS(T, S)                                                                                \
  KERNEL void test_##S(int n, T p, T q, T r, T s, T t, char *out) {                                \
    _Pragma("stencil") for (int i = 0; i < n; i++) {                                               \
      T a = 1ul * p + 1ul * q * i, b = 1ul * r + 1ul * s * i;                                      \
      S x = a, y = b, z = t;                                                                       \
      char *at = out + 20 * i;                                                                     \
      if (a < b) at[0] = 1;                                                                        \
      if (x >= y) at[1] = 2;                                                                       \
      if (a != t && b == r) at[2] = 3;                                                             \
      if ((S)(1ul * a * b) < z) at[3] = 4;                                                         \
      if ((S)(a - b) > z || a <= t) at[4] = 5;                                                     \
      if (y > 0 && x / y < z) at[5] = 6;                                                           \
      if (y > 0 && x % y > z) at[6] = 7;                                                           \
      if (b && a / b < t) at[7] = 8;                                                               \
      if (b && a % b < t) at[8] = 9;                                                               \
      if ((S)(1ul * a << (s & 7)) < z) at[9] = 10;                                                 \
      if (a >> (b & 7) < t) at[10] = 11;                                                           \
      if (x >> (s & 7) < z) at[11] = 12;                                                           \
      if ((a & b) > t) at[12] = 13;                                                                \
      if ((S)(a | b) < z) at[13] = 14;                                                             \
      if ((a ^ b) > t) at[14] = 15;                                                                \
      if (MIN(a, b) > t || MAX(x, y) < z) at[15] = 16;                                             \
      if ((S)(x < 0 ? 0ul - a : a) < z) at[16] = 17;                                               \
      if (__builtin_add_overflow(x, y, &z)) at[17] = 18;                                           \
      if (__builtin_mul_overflow(a, b, &a)) at[18] = 19;                                           \
      if ((signed char)b < (S)t) at[19] = 20;                                                      \
    }                                                                                              \
  }
TESTS(uint16_t, int16_t)
TESTS(uint32_t, int32_t)
TESTS(uint64_t, int64_t)

static uint64_t awkward(int bits) {
  uint64_t small = (int)(noise() * 40) - 40, half = 1ul << (bits - 1);
  switch ((int)(noise() * 8) % 8) {
  case 0: return half + 9 * small;
  case 1: return (half >> bits / 2) * small;
  case 2: return 30 * small;
  case 3: return (int)(noise() * 3) - 2;
  default: return small;
  }
}

static int inside(int v, int n) { return v < 0 ? 0 : v >= n ? n - 1 : v; }
KERNEL void clamped(int h, int w, float *out, const float *in, const float *u) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      int at = x + u[y * w + x];
      out[y * w + x] = in[y * w + inside(at, w)] + in[y * w + inside(at + 1, w)];
    }
}
KERNEL void guarded(int n, int m, float *out, const float *in, const int *index) {
#pragma stencil
  for (int i = 0; i < n; i++)
    if (index[i] >= 0 && index[i] < m) out[i] = in[index[i]];
}
KERNEL void hashed(int n, unsigned m, float *out, const float *in, const int *key) {
#pragma stencil
  for (int i = 0; i < n; i++) out[i] = in[key[i] % m];
}
KERNEL void sparse(int n, float *out, const float *in, const int *start, const int *end, const int *column) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int k = start[i]; k < end[i]; k++) sum += in[column[k]];
    out[i] = sum;
  }
}
KERNEL void checked(int h, int w, long size, float *out, const float *in, const int *lengths) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) {
      assert((size_t)(y * w + x) < size);
      out[y * w + x] = in[y * w + x];
    }
}

#define SAY(call) (call, printf("%s: %d loose, %s exact, %s extremes\n", #call, surveyed_loosely, \
                                surveyed_exactly ? "some" : "no", surveyed_extremes ? "some" : "no"))
int main(void) {
  char *marks = (char *)bytes(20 * N);
  int least = INT_MAX;
  for (int trial = 0; trial < 150; trial++) {
#define TRY(S, bits) test_##S(N, awkward(bits), awkward(bits), awkward(bits), awkward(bits), awkward(bits), marks), \
                     least = MIN(least, surveyed_bounds)
    TRY(int16_t, 16), TRY(int32_t, 32), TRY(int64_t, 64);
  }
  // CHECK: at least {{[12][0-9]}} guards
  printf("at least %d guards\n", least);

  float *in = floats(N * N), *out = floats(N * N), *u = floats(N * N);
  int *index = indices(N * N, 50), *start = ints(N + 1);
  u[3] = -1000, u[9] = 1000;
  // CHECK: clamped{{.*}}: 0 loose, some exact, some extremes
  SAY(clamped(N, N, out, in, u));
  // CHECK: hashed{{.*}}: 0 loose, some exact, some extremes
  SAY(hashed(N * N, 7, out, in, index));
  for (int i = 0, next = 0; i <= N; i++) start[i] = next, next += i % 5;
  // CHECK: sparse{{.*}} some extremes
  SAY(sparse(N, out, in, start, start + 1, index));
  // Rows with gaps between them, which hold other values.
  int *end = ints(N);
  for (int i = 0; i < N; i++) index[end[i] = start[i + 1] - (i % 5 == 4)] += i % 5 == 4 ? 999 : 0;
  // CHECK: sparse{{.*}} some extremes
  SAY(sparse(N, out, in, start, end, index));
  index[0] = -5;
  // CHECK: guarded{{.*}}: 0 loose, some exact, some extremes
  SAY(guarded(N * N, 20, out, in, index));
  // CHECK: checked{{.*}}: 0 loose, some exact
  SAY(checked(N, N, N * N, out, in, start));
}
