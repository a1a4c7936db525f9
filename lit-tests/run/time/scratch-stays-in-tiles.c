// The stages of a pipeline hand their rows on in a buffer of each thread, and most of a scratch
// array is never stored to. What it held before the region is still read.
// RUN: %{compare} %s --targets spirv
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none %s -lm -o %t
// RUN: env STENCIL_DEVICE=cpu STENCIL_THREADS=2 STENCIL_CACHES=4K,1M %t count | FileCheck %s
// RUN: env STENCIL_DEVICE=serial %t > %t.want
// RUN: for threads in 1 2 5; do for caches in 256,60K 1K,48K; do \
// RUN:   env STENCIL_DEVICE=cpu STENCIL_THREADS=$threads STENCIL_CACHES=$caches %t | cmp - %t.want || exit; done; done
// CHECK:      clamped: mostly untouched
// CHECK-NEXT: interior: mostly untouched
// CHECK-NEXT: old contents: mostly untouched
// CHECK-NEXT: three stages: mostly untouched
#include "../Inputs/case.h"
#define ROWS(from, to) for (int y = from; y < to; y++)
#define COLUMNS(from, to) for (int x = from; x < to; x++)
static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }

static void across(int w, int h, float *to, const float *from) {
  ROWS(0, h) COLUMNS(0, w) to[y * w + x] = from[y * w + clamp(x - 1, w)] + 2 * from[y * w + clamp(x + 2, w)]; /* tiled */
}
static void down(int w, int h, float *to, const float *from) {
  ROWS(0, h) COLUMNS(0, w) to[y * w + x] = from[clamp(y - 2, h) * w + x] - from[clamp(y + 1, h) * w + x] / 2; /* tiled */
}
static void inside(int w, int h, int margin, float *to, const float *from) {
  ROWS(margin, h - margin) COLUMNS(margin, w - margin) to[y * w + x] = from[(y - 1) * w + x + 1] + from[(y + 1) * w + x - 1]; /* tiled */
}

KERNEL void run(int which, int w, int h, float *out, float *a, float *b, const float *in) {
#pragma stencil scratch(a[0 : w * h], b[0 : w * h])
  {
    switch (which) {
    case 0: across(w, h, a, in), down(w, h, out, a); break;
    case 1: inside(w, h, 1, a, in), inside(w, h, 2, out, a); break;
    case 2: inside(w, h, 3, a, in), inside(w, h, 1, out, a); break;
    case 3: down(w, h, a, in), down(w, h, b, a), across(w, h, a, b), down(w, h, out, a); break;
    case 4: // a periodic halo
      inside(w, h, 1, a, in);
      ROWS(0, h) a[y * w] = a[y * w + w - 2], a[y * w + w - 1] = a[y * w + 1];
      COLUMNS(0, w) a[x] = a[(h - 2) * w + x], a[(h - 1) * w + x] = a[w + x];
      inside(w, h, 1, out, a);
      break;
    case 5: // upside down, and in place
      across(w, h, a, in);
      ROWS(0, h) COLUMNS(0, w) a[y * w + x] *= 3;
      ROWS(0, h) COLUMNS(0, w) out[(h - 1 - y) * w + x] = a[(h - 1 - y) * w + x];
      break;
    case 6: // a store and a copy, which cannot be pointed elsewhere
      down(w, h, a, in), a[h / 2 * w + 3] += 1;
      across(w, h, b, a), memcpy(out, b, w * h * sizeof *b);
      break;
    case 7: // more steps than one batch takes
      down(w, h, a, in);
      for (int t = 0; t < 20; t++) down(w, h, b, a), across(w, h, a, b);
      across(w, h, out, a);
      break;
    }
  }
}

int main(int argc, char **argv) {
  static const char *const names[] = {"clamped", "interior", "old contents", "three stages"};
  for (int size = 0; size < (argc > 1 ? 1 : 3); size++)
    for (int which = 0; which < (argc > 1 ? 4 : 8); which++) {
      int w = opaque(argc > 1 ? 128 : 33 + 7 * size), h = opaque(argc > 1 ? 2000 : 150 + 61 * size), n = w * h, same = 0;
      float *out = floats(n), *a = floats(n), *before = memcpy(floats(n), a, n * sizeof *a);
      run(which, w, h, out, a, floats(n), floats(n));
      for (int i = 0; i < n; i++) same += a[i] == before[i];
      if (argc > 1) printf("%s: %s\n", names[which], 10 * same > 9 * n ? "mostly untouched" : "stored");
      else DIGEST(out, n);
    }
}
