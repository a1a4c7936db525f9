// Look-ups whose subscripts come of what the loop computes are bounded by their clamps, guards and
// loops. Each table here lies right beside the output, so loose bounds would not do.
// RUN: %{compare} %s
#include "../Inputs/case.h"

#define NEAREST                                                                                    \
  {                                                                                                \
    int best = 0;                                                                                  \
    double least = 9;                                                                              \
    for (int k = 0; k < m; k++)                                                                    \
      if (fabs(t[k] - x[i]) < least) least = fabs(t[k] - x[i]), best = k;                          \
    out[i] = t[best + shift];                                                                      \
  }
KERNEL void nearest(int n, int m, int shift, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) NEAREST /* parallel */
}
KERNEL void nearest_in_output(int n, int m, int shift, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) NEAREST /* serial: may overlap */
}
KERNEL void bisected(int n, int m, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int low = 0, high = m - 1;
    while (high - low > 1) {
      int middle = (low + high) / 2;
      if (x[i] < t[middle]) high = middle;
      else low = middle;
    }
    out[i] = (x[i] - t[low]) / (t[high] - t[low]) + low;
  }
}
KERNEL void searched(int n, int m, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int low = 0, high = m - 1;
    while (low <= high) {
      int middle = low + (high - low) / 2;
      if (t[middle] < x[i]) low = middle + 1;
      else high = middle - 1;
    }
    out[i] = low;
  }
}
KERNEL void scanned(int n, int m, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int k = 0;
    while (k < m - 2 && t[k + 1] < x[i]) k++;
    out[i] = t[k + 1] - t[k];
  }
}
#define MARCH                                                                                      \
  {                                                                                                \
    double at = x[i], sum = 0;                                                                     \
    for (int step = 0; step < steps; step++) {                                                     \
      int cell = (int)(at * m) - m / 2;                                                            \
      if (cell < 0 || cell >= m) break;                                                            \
      sum += t[cell], at += 0.01 * t[cell];                                                        \
    }                                                                                              \
    out[i] = sum;                                                                                  \
  }
KERNEL void marched(int n, int m, int steps, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) MARCH /* parallel */
}
KERNEL void marched_into_output(int n, int m, int steps, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) MARCH /* serial: may overlap */
}
KERNEL void clamped(int n, int m, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    double root = x[i];
    while (fabs(root * root - x[i]) > 1e-6) root = 0.5 * (root + x[i] / root);
    long k = (long)(root * 200) - 150, last = (long)(root * 9);
    k = k < 0 ? 0 : k > m - 1 ? m - 1 : k;
    out[i] = t[k];
    for (int j = 0; j < (last < 5 ? last : 5); j++) out[i] += t[j];
  }
}
#define BAND                                                                                       \
  for (int d = 0; d < n / 300; d++) {                                                              \
    int j = i + offset[d];                                                                         \
    if (j >= 0 && j < m) out[i] += t[j];                                                           \
  }
KERNEL void banded(int n, int m, double *out, const int *offset, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) BAND /* parallel */
}
KERNEL void banded_into_output(int n, int m, double *out, const int *offset, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) BAND /* serial: may overlap */
}
// Nothing bounds these, but their tables have another type than the output.
KERNEL void typed(int n, long *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    size_t k = 0;
    while (t[k] < x[i]) k += 1 + k % 2;
    out[i] = k;
  }
}
#define WALK                                                                                       \
  {                                                                                                \
    int k = 0;                                                                                     \
    while (t[k] < x[i]) k += 1 + k % 2;                                                            \
    out[i] = k;                                                                                    \
  }
KERNEL void unbounded(int n, double *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) WALK /* serial: may overlap */
}
// The subscript is from the position that the point then moves.
typedef struct { double x, v; int kind; } Particle;
#define PUSH { p[i].v += t[(int)(p[i].x * 20) + p[i].kind], p[i].x += 0.001 * p[i].v; }
KERNEL void pushed(int n, Particle *p, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) PUSH /* parallel */
}
KERNEL void pushed_by_particles(int n, Particle *p, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) PUSH /* serial: may overlap */
}
KERNEL void counted(int n, int m, int *count, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    int rounds = 0;
    for (double z = x[i]; z < 50; z *= 1.1) rounds++;
    count[rounds < 0 ? 0 : rounds < m ? rounds : m - 1]++;
  }
}
// An out parameter that is set only sometimes is not carried to the next point.
static int hits(double a, double b, double *distance) {
  if (a < b) return 0;
  *distance = a - b;
  return *distance < 0.3;
}
KERNEL void picked(int n, int m, long *out, const double *x, const double *t) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    const double *found = NULL;
    double distance, least = 9;
    for (const double *at = t; at < t + m; at++)
      if (hits(*at, x[i], &distance) && distance < least) least = distance, found = at;
    out[i] = found ? 1000 * *found : -1;
  }
}

int main(void) {
  int n = opaque(900), m = opaque(70), offsets[] = {-9, 0, 9};
  double *x = doubles(n), *block = doubles(2 * n + m), *t = block + n;
  for (int k = 0; k < m; k++) t[k] = 0.5 + 1.1 * k / m;
  for (double *out = block; out <= t + m; out += n + m) {
    AFTER(nearest(n, m, 0, out, x, t), out, n);
    AFTER(bisected(n, m, out, x, t), out, n);
    AFTER(searched(n, m, out, x, t), out, n);
    AFTER(scanned(n, m, out, x, t), out, n);
    AFTER(marched(n, m, opaque(40), out, x, t), out, n);
    AFTER(clamped(n, m, out, x, t), out, n);
    AFTER(banded(n, m, out, offsets, t), out, n);
    AFTER(unbounded(n, out, x, t), out, n);
  }
  long *places = allocate(n * sizeof *places);
  AFTER(typed(n, places, x, t), places, n);
  AFTER(picked(n, m, places, x, t), places, n);
  int *count = ints(m);
  AFTER(counted(n, 45, count, x), count, m);
  AFTER(banded_into_output(n, m + 1, t + m, offsets, t), t + m, n);
  AFTER(nearest_in_output(n, m, 20, t + m, x, t), t + m, n);
  AFTER(marched_into_output(n, m + 9, opaque(40), t + m, x, t), t + m, n);

  Particle *p = allocate((n + 20) * sizeof *p);
  for (int i = 0; i < n + 20; i++) p[i].x = noise(), p[i].v = noise(), p[i].kind = i % 3;
  AFTER(pushed(n, p + 20, (double *)p), p, n + 20);
  AFTER(pushed_by_particles(n, p + 4, (double *)p), p, n + 20);
}
