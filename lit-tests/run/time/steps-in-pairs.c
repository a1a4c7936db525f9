// Two steps of a sweep run in one pass where the second reads what the first has stored, and nothing
// else keeps them apart. A trap at the start of that kernel shows where it runs.
// RUN: %{compare} %s --targets none
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -S %s -o %t.s && clang %t.s -o %t.whole
// RUN: sed '/_avx[0-9]*_pairs:/a ud2' %t.s | clang -x assembler - -o %t
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_THREADS=2 STENCIL_CACHES=32K,128K STENCIL_STEP_WORK=1
// RUN: %if fma %{ for kind in 0 1 2 3 4 5 6; do %{run} not --crash %t $kind || exit 1; done %}
// RUN: %if fma %{ %{run} STENCIL_VECTORS=avx2 not --crash %t 0 %}
// RUN: STENCIL_DEVICE=serial %t.whole > %t.want
// RUN: %{run} STENCIL_VECTORS=avx2 %t.whole | cmp - %t.want
// RUN: %{run} %t.whole | cmp - %t.want
// RUN: for kind in 7 8; do %{run} %t $kind || exit 1; done
#include "../Inputs/case.h"

enum { H = 61, STEPS = 13 };
#define POINTS(r) for (int y = r; y < H - r; y++) for (int x = r; x < w - r; x++)
#define AT(a, dy, dx) a[(y + (dy)) * w + x + (dx)]
#define SWAP(type, a, b) { type *c = a; a = b, b = c; }

// `shift` moves what the next step reads.
KERNEL void five(int w, double *a, double *b, int shift) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    POINTS(1) /* tiled threads */
      AT(b, 0, shift) = (AT(a, -1, 0) + 2 * AT(a, 0, -1) + 3 * AT(a, 0, 1) + AT(a, 1, 0)) / (7 + t);
    SWAP(double, a, b)
  }
}
KERNEL void wide(int w, float *a, float *b, const float *rows) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int y = 2; y < H - 2; y++) /* tiled */
      for (int x = 4; x < w - 4; x++)
        AT(b, 0, 0) = 0.2f * (AT(a, -2, 1) + AT(a, -1, -4) + AT(a, 0, 0) + AT(a, 1, 4) + AT(a, 2, -3)) +
                      rows[y] * (float)(x - y);
    SWAP(float, a, b)
  }
}
KERNEL void wave(int w, double *old, double *now, double *next) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    POINTS(1) /* tiled */
      AT(next, 0, 0) = 2 * AT(now, 0, 0) - AT(old, 0, 0) +
                       0.1 * (AT(now, -1, 0) + AT(now, 1, 0) + AT(now, 0, -1) + AT(now, 0, 1) - 4 * AT(now, 0, 0));
    next[H / 2 * w + w / 2] += 1;
    double *oldest = old;
    old = now, now = next, next = oldest == next ? old : oldest;
  }
}
KERNEL void fields(int w, double *u, double *v, double *p, double *q, int crosses) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    POINTS(1) { /* tiled threads */
      double du = AT(u, -1, -1) + AT(u, 1, 1) - AT(u, 0, 0), dv = AT(v, -1, 1) + AT(v, 1, -1) - AT(v, 0, 0);
      AT(p, 0, 0) = 0.5 * du + 0.25 * dv;
      AT(q, 0, 0) = 0.75 * dv - 0.125 * du;
    }
    SWAP(double, u, p)
    SWAP(double, v, q)
    if (crosses)
      SWAP(double, u, v)
  }
}

static void run(int kind, int w) {
  int n = H * w;
  double *a = doubles(n), *b = doubles(n), *c = doubles(n), *d = doubles(n);
  float *e = floats(n), *f = floats(n);
  switch (kind) {
  case 0: five(w, a, b, 0); break;
  case 1: wide(w, e, f, floats(H)); break;
  case 2: wave(w, a, b, c); break;
  case 3: wave(w, a, b, a); break;
  case 4: fields(w, a, b, c, d, 0); break;
  case 5: five(w, a, b, 1); break;
  case 6: five(w, a, b, -1); break;
  case 7: fields(w, a, b, c, d, 1); break;
  case 8: fields(w, a, a, c, c, 0); break;
  }
  DIGEST(a, n), DIGEST(b, n), DIGEST(c, n), DIGEST(d, n), DIGEST(e, n), DIGEST(f, n);
}

int main(int argc, char **argv) {
  if (argc > 1)
    run(atoi(argv[1]), opaque(771));
  for (int kind = 0; argc == 1 && kind < 9; kind++)
    for (int w = 45; w < 800; w = 2 * w + 7)
      run(kind, w);
}
