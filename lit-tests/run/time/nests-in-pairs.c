// Two nests run in one pass where the second reads what the first has stored, and nothing else
// keeps them apart. A trap at the start of that kernel shows where it runs.
// RUN: %{compare} %s --targets none
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -S %s -o %t.s && clang %t.s -o %t.whole -lm
// RUN: sed '/_avx[0-9]*_pairs:/a ud2' %t.s | clang -x assembler - -o %t -lm
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_THREADS=2 STENCIL_CACHES=32K,128K STENCIL_STEP_WORK=1
// RUN: %if fma %{ for kind in `seq 0 8`; do %{run} not --crash %t $kind || exit 1; done %}
// RUN: %if fma %{ %{run} STENCIL_VECTORS=avx2 not --crash %t 0 %}
// RUN: STENCIL_DEVICE=serial %t.whole > %t.want
// RUN: %{run} STENCIL_VECTORS=avx2 %t.whole | cmp - %t.want
// RUN: %{run} %t.whole | cmp - %t.want
// RUN: %{run} STENCIL_CACHES=1M,8M %t.whole | cmp - %t.want
// RUN: for kind in `seq 9 14`; do %{run} %t $kind || exit 1; done
#include "../Inputs/case.h"

enum { H = 61, STEPS = 9, KINDS = 15 };
#define AT(a, dy, dx) a[(y + (dy)) * w + x + (dx)]

static void accelerate(int w, const double *h, double *u, double *v) {
  for (int y = 0; y < H - 1; y++) /* tiled */
    for (int x = 0; x < w - 1; x++) {
      AT(u, 0, 0) -= 0.25 * (AT(h, 0, 1) - AT(h, 0, 0));
      AT(v, 0, 0) -= 0.25 * (AT(h, 1, 0) - AT(h, 0, 0));
    }
}
static void lift(int w, double *h, const double *u, const double *v, int margin) {
  for (int y = margin; y < H - margin; y++) /* tiled */
    for (int x = margin; x < w - margin; x++)
      AT(h, 0, 0) -= 0.5 * (AT(u, 0, 0) - AT(u, 0, -1) + AT(v, 0, 0) - AT(v, -1, 0));
}
// The names mislead unless `g`, `p` and `q` are `h`, `u` and `v`.
KERNEL void water(int w, double *h, double *u, double *v, double *g, double *p, double *q, int margin) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    accelerate(w, h, u, v);
    lift(w, g, p, q, margin);
  }
}

// Each array has a pitch of its own, and the second nest goes down its columns.
KERNEL void fluxes(int w, float t[H][w], float east[H][w + 1], float south[H + 1][w]) {
#pragma stencil
  for (int step = 0; step < STEPS; step++) {
    for (int y = 1; y < H - 1; y++) /* tiled threads */
      for (int x = 2; x < w - 2; x++) {
        east[y][x + 1] = 0.1f * (t[y][x + 2] - t[y][x - 1]);
        south[y + 1][x] = 0.1f * (t[y + 1][x] - t[y - 1][x]);
      }
    for (int x = 1; x < w - 1; x++)
      for (int y = 0; y < H; y++)
        t[y][x] += east[y][x + 2] - east[y][x - 1] + south[y + 1][x] - south[y][x] + (float)(y - step);
  }
}

KERNEL double there_and_back(int w, double *a, double *b) {
  double change = 0;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int y = 1; y < H - 1; y++) /* tiled */
      for (int x = 1; x < w - 1; x++)
        b[y * w + x] = (a[y * w + x - w - 1] + a[y * w + x + 1] + a[y * w + x + w]) / 3;
    change = 0;
    for (int y = 1; y < H - 1; y++) /* tiled */
      for (int x = 1; x < w - 1; x++) {
        a[y * w + x] = (b[y * w + x - w] + b[y * w + x - 1] + b[y * w + x + w + 1]) / 3;
        change = fmax(change, a[y * w + x]);
      }
  }
  return change;
}

// The second overwrites what it has read of the first, and reads that again.
KERNEL void in_place(int w, double *a, double *b, double *c) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int y = 1; y < H - 1; y++)
      for (int x = 1; x < w - 1; x++)
        AT(b, 0, 0) = 0.5 * (AT(a, -1, 0) + AT(a, 0, 1));
    for (int y = 1; y < H - 1; y++)
      for (int x = 1; x < w - 1; x++) {
        AT(c, 0, 0) = AT(b, 0, 0) + 1;
        AT(a, 0, 0) = 0.5 * AT(b, 0, 0);
      }
  }
}

KERNEL void tables(int w, double **u, double **v) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int y = 1; y < H - 1; y++) /* tiled */
      for (int x = 1; x < w - 1; x++)
        v[y][x] += 0.1 * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
    for (int y = 1; y < H - 1; y++) /* tiled */
      for (int x = 1; x < w - 1; x++)
        u[y][x] += 0.1 * v[y][x];
  }
}

// The rows of the two lie apart, or take turns; or else the first has a row twice.
static void run_tables(int w, double *memory, int layout) {
  double *u[H], *v[H];
  for (int y = 0; y < H; y++) {
    u[y] = memory + (layout == 1 ? 2 * y : y) * (w + 1);
    v[y] = u[y] + (layout == 1 ? 1 : H) * (w + 1);
  }
  if (layout == 2)
    u[0] = u[H - 2];
  tables(w, u, v);
}

static void run(int kind, int w) {
  int n = 2 * (H + 3) * (w + 1);
  double *a = doubles(n), *b = doubles(n), *c = doubles(n), *d = doubles(n);
  float *e = floats(n), *f = floats(n), *g = floats(n);
  switch (kind) {
  case 0: water(w, a, b, c, a, b, c, 1); break;
  case 1: water(w, a, b, c, a, b, c, 3); break;
  case 2: water(w, a + w, b, c, a, b, c, 1); break;
  case 3: water(w, a, b, c, d, b, c, 1); break;
  case 4: fluxes(w, (void *)e, (void *)f, (void *)g); break;
  case 5: *d = there_and_back(w, a, b); break;
  case 6: in_place(w, a, b, c); break;
  case 7: run_tables(w, a, 0); break;
  case 8: run_tables(w, a, 1); break;
  case 14: run_tables(w, a, 2); break;
  case 9: water(w, a, b, c, a + 2 * w, b, c, 1); break;
  case 10: water(w, a, b, c, a, c, b + 1, 1); break;
  case 11: water(w, a, b, c, a, b, d, 1); break;
  case 12: water(w, a, b, b, a, b, b, 1); break;
  case 13: in_place(w, a, b, b); break;
  }
  DIGEST(a, n), DIGEST(b, n), DIGEST(c, n), DIGEST(d, n), DIGEST(e, n), DIGEST(f, n), DIGEST(g, n);
}

int main(int argc, char **argv) {
  if (argc > 1)
    run(atoi(argv[1]), opaque(771));
  for (int kind = 0; argc == 1 && kind < KINDS; kind++)
    for (int w = 45; w < 900; w = 2 * w + 7)
      run(kind, w);
}
