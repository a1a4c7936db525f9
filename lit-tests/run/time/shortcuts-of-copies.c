// A sweep stores straight to where its copy would, wherever nothing else can tell. A trap at the
// start of that kernel shows where it runs.
// RUN: %{compare} %s --targets none
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -S %s -o %t.s && clang %t.s -o %t.whole -lm
// RUN: sed '/_avx[0-9]*_shortcuts:/a ud2' %t.s | clang -x assembler - -o %t -lm
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_THREADS=2 STENCIL_CACHES=32K,128K STENCIL_STEP_WORK=1
// RUN: %if fma %{ for kind in `seq 0 15`; do %{run} not --crash %t $kind || exit 1; done %}
// RUN: %if fma %{ %{run} STENCIL_VECTORS=avx2 not --crash %t 0 %}
// RUN: STENCIL_DEVICE=serial %t.whole > %t.want
// RUN: %{run} STENCIL_VECTORS=avx2 %t.whole | cmp - %t.want
// RUN: %{run} %t.whole | cmp - %t.want
// RUN: %{run} STENCIL_CACHES=1M,8M %t.whole | cmp - %t.want
// RUN: for kind in 16 17 18 19; do %{run} %t $kind || exit 1; done
#include "../Inputs/case.h"

enum { H = 61, STEPS = 9, KINDS = 20 };
#define POINTS(r) for (int y = r; y < H - r; y++) for (int x = r; x < w - r; x++)
#define AT(a, dy, dx) a[(y + (dy)) * w + x + (dx)]
#define NINE(a) (AT(a, -1, -1) + 2 * AT(a, -1, 1) + AT(a, 0, -1) + 3 * AT(a, 0, 1) + AT(a, 1, 0) - AT(a, 1, -1))

enum way { INSIDE, MOVED, FLAT, BY_ROWS, WALLS, PROBES, SUMMED, PART };
static double probed[2 * STEPS];

// `b` and `seen` may be the same.
KERNEL void one(int w, double *a, double *b, double *seen, enum way way) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    POINTS(1) /* tiled threads */
      AT(b, 0, 0) = (NINE(a) + AT(seen, 0, 0)) / (7 + t);
    if (way == WALLS) {
      for (int y = 0; y < H; y++)
        b[y * w] = b[y * w + 2], b[y * w + w - 1] = a[y * w + w - 2];
      for (int x = 0; x < w; x++)
        b[x] = b[(H - 2) * w + x];
    }
    if (way == PROBES) {
      b[H / 2 * w + w / 2] += a[29 * w + w / 2 + t];
      probed[t] = b[(40 - t / 4) * w + w / 2];
    }
    if (way == MOVED || way == WALLS)
      memcpy(a, b, sizeof *a * H * w);
    else if (way == FLAT)
      for (int i = 0; i < H * w; i++)
        a[i] = b[i];
    else if (way == BY_ROWS)
      for (int y = 1; y < H - 1; y++)
        memcpy(a + y * w, b + y * w, sizeof *a * w);
    else
      POINTS((1 + (way == PART)))
        AT(a, 0, 0) = AT(b, 0, 0);
    if (way == PROBES)
      probed[STEPS + t] = b[20 * w + w / 2], a[30 * w + 9] *= 2;
    if (way == SUMMED)
      POINTS(1)
        AT(seen, 0, 0) += AT(b, 0, 0);
  }
}

// The copy comes first, and lies `shift` columns to the side.
KERNEL void wide(int w, float *a, float *b, int shift) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int y = 0; y < H; y++)
      for (int x = 4; x < w - 4; x++)
        AT(a, 0, shift) = AT(b, 0, 0);
    for (int y = 2; y < H - 2; y++) /* tiled */
      for (int x = 4; x < w - 4; x++)
        AT(b, 0, 0) = 0.2f * (AT(a, -2, 1) + AT(a, -1, -4) + AT(a, 0, -4) + AT(a, 1, 4) + AT(a, 2, -3)) + (float)(x - y);
  }
}

KERNEL void fields(int w, double *u, double *v, double *p, double *q, double *kept, int apart) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    POINTS(1) { /* tiled threads */
      double du = NINE(u), dv = NINE(v);
      AT(p, 0, 0) = 0.1 * du + 0.05 * dv;
      AT(kept, 0, 0) = du * dv;
      AT(q, 0, 0) = 0.1 * dv - 0.03 * du;
    }
    if (apart) {
      memcpy(v, p, sizeof *u * H * w);
      memcpy(u, q, sizeof *u * H * w);
    } else {
      POINTS(1)
        AT(u, 0, 0) = AT(p, 0, 0), AT(v, 0, 0) = AT(q, 0, 0);
    }
  }
}

KERNEL double tables(int w, double **a, double **b) {
  double change = 0;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    POINTS(1) /* tiled */
      b[y][x] = 0.25 * (a[y - 1][x] + a[y + 1][x] + a[y][x - 1] + a[y][x + 1]);
    change = 0;
    POINTS(1) {
      change = fmax(change, fabs(a[y][x] - b[y][x]));
      a[y][x] = b[y][x];
    }
  }
  return change;
}

KERNEL double by_columns(int w, double *a, double *b) {
  double change = 0;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    change = 0;
    POINTS(1) { /* tiled */
      double next = NINE(a) / 7;
      change = fmax(change, fabs(next - AT(a, 0, 0)));
      AT(b, 0, 0) = next;
    }
    for (int x = 1; x < w - 1; x++)
      for (int y = 1; y < H - 1; y++)
        AT(a, 0, 0) = AT(b, 0, 0);
  }
  return change;
}

// The rows of the two tables take turns in memory, at uneven distances.
static double run_tables(int w, double *memory, int is_periodic) {
  double *a[H], *b[H];
  for (int y = 0; y < H; y++) {
    a[y] = memory + 2 * y * (w + 4) + y / 20;
    b[y] = a[y] + w + 1;
  }
  if (is_periodic)
    a[0] = a[H - 2], a[H - 1] = a[1];
  return tables(w, a, b);
}

static void run(int kind, int w) {
  int n = H * w, all = 2 * H * (w + 4);
  double *a = doubles(all), *b = doubles(n), *c = doubles(n), *d = doubles(n), *e = doubles(n);
  float *f = floats(n), *g = floats(n);
  switch (kind) {
  case 0 ... 5: one(w, a, b, c, kind); break;
  case 6: wide(w, f, g, 0); break;
  case 7: wide(w, f, g, -3); break;
  case 8: fields(w, a, b, c, d, e, 0); break;
  case 9: fields(w, a, b, c, d, e, 1); break;
  case 10: *e = run_tables(w, a, 0); break;
  case 11: *e = run_tables(w, a, 1); break;
  case 12: *e = by_columns(w, a, b); break;
  case 13: one(w, a, b, a + w, INSIDE); break;
  case 14: one(w, a + 2 * w, b, a + w - 3, INSIDE); break;
  case 15: one(w, a, b, a, PROBES); break;
  case 16: one(w, a, b, b, INSIDE); break;
  case 17: one(w, a, b, c, PART); break;
  case 18: fields(w, a, b, c, d, c, 0); break;
  case 19: fields(w, a, b, c, c, e, 1); break;
  }
  if (kind == 0)
    one(w, a, b, c, SUMMED), wide(w, f, g, 3);
  DIGEST(a, all), DIGEST(b, n), DIGEST(c, n), DIGEST(d, n), DIGEST(e, n), DIGEST(f, n), DIGEST(g, n);
  DIGEST(probed, 2 * STEPS);
}

int main(int argc, char **argv) {
  if (argc > 1)
    run(atoi(argv[1]), opaque(771));
  for (int kind = 0; argc == 1 && kind < KINDS; kind++)
    for (int w = 45; w < 900; w = 2 * w + 7)
      run(kind, w);
}
