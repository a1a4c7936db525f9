// Where only the rows depend on each other, the columns are the points of one launch.
// RUN: %{compare} %s
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none %s -lm -o %t
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=1 %t 2>&1 >/dev/null | FileCheck %s
#include "../Inputs/case.h"
typedef struct { int w; float *gain; } Table;

// CHECK-DAG: {{ }}sums {{ *}}cpu {{ *}}2{{ }}
KERNEL void sums(int h, int w, float *sum, float *most, const float *a, const float *weight) {
#pragma stencil
  for (int y = 0; y < h; y++) {
    const float *row = a + y * w, own = weight[y] * 0.5f;
    for (int x = 0; x < w; x++) { /* vectors */
      sum[x] += own * row[x];
      if (row[x] > most[x]) most[x] = row[x];
    }
  }
}
// CHECK-DAG: {{ }}upwards {{ *}}cpu {{ *}}2{{ }}
KERNEL void upwards(int h, int w, double **a) {
  int x, y;
#pragma stencil
  for (y = h - 2; y >= 0; y--)
    for (x = 1; x < w; x++) a[y][x] = 0.5 * a[y][x] + 0.25 * a[y + 1][x] + x - y; /* parallel */
}
// CHECK-DAG: {{ }}fluxes {{ *}}cpu {{ *}}2{{ }}
KERNEL void fluxes(int h, const Table *t, float *r, const float *u) {
#pragma stencil
  for (int y = 0; y < h - 1; y++)
    for (int x = 0; x < t->w; x++) { /* parallel */
      float flux = *t->gain * (u[y * t->w + x] + u[(y + 1) * t->w + x]);
      r[y * t->w + x] -= flux, r[(y + 1) * t->w + x] += flux;
    }
}
// Each column needs its neighbour, so each row is a launch.
// CHECK-DAG: {{ }}seams {{ *}}cpu {{ *}}72{{ }}
KERNEL void seams(int h, int w, float *a) {
#pragma stencil
  for (int y = 1; y < h; y++)
    for (int x = 1; x < w - 1; x++) /* parallel */
      a[y * w + x] += fminf(a[(y - 1) * w + x - 1], a[(y - 1) * w + x + 1]);
}
KERNEL void aliased(int h, int w, float *sum, const float *a) {
#pragma stencil
  for (int y = 0; y < h; y++)
    for (int x = 0; x < w; x++) sum[x] += 0.01f * a[y * w + x]; /* serial: may overlap */
}
int main(void) {
  for (int w = opaque(5); w < 400; w += 330) {
    int h = opaque(37);
    float *a = floats(h * w), *b = floats(h * w), *sum = floats(2 * w);
    double *d = doubles(h * w);
    AFTER(sums(h, w, sum, sum + w, a, b), sum, 2 * w);
    AFTER(upwards(h, w, rows_of(d, h, w)), d, h * w);
    AFTER(fluxes(h, &(Table){w, sum}, a, b), a, h * w);
    AFTER(seams(h, w, a), a, h * w);
    AFTER(aliased(h, w, b + w + 1, b), b, h * w);
  }
}
