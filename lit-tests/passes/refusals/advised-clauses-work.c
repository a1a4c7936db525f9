// Each loop here is refused. With the clause that its warning spells out, it runs as a kernel.
// All values are whole numbers, so every order gives the same sums.
// RUN: python3 %S/../Inputs/apply_advice.py %s %{stencil} -I%S/../../run/Inputs -O2 \
// RUN:   -fplugin-arg-stencil-targets=none -fplugin-arg-stencil-vectors=baseline > %t.c
// RUN: %{compare} %t.c --targets none -I%S/../../run/Inputs -fplugin-arg-stencil-vectors=baseline
#include "case.h"

struct particle { double x, fx, fy; };
struct system { int n; struct particle *all; double energy, *bins; };
enum { N = 200 };
static double field[N][3];

KERNEL void pairs(int n, double *f, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = i + 1; j < n; j++) {
      double d = x[i] - x[j];
      f[i] += d, f[j] -= d;
    }
}

KERNEL void pairs_of_vectors(int n, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < i; j++)
      for (int c = 0; c < 3; c++) field[i][c] += c * x[j], field[j][c] -= x[i];
}

KERNEL void pairs_of_structs(struct system *s, const double *x) {
#pragma stencil
  for (int i = 0; i < s->n; i++) /* threads */
    for (int j = 0; j < i; j++) {
      double d = x[i] - x[j];
      s->all[i].fx += d, s->all[j].fx -= d, s->all[i].fy += 1, s->all[j].fy -= 1;
      s->energy += d * d;
    }
}

KERNEL void edges(int n, double *f, const uint8_t *from, const uint8_t *to, const double *x) {
#pragma stencil
  for (int e = 0; e < n; e++) /* threads */
    f[from[e] % N] += x[e], f[to[e] % N] -= x[e];
}

KERNEL void deposits(struct system *s, const uint8_t *cell, const double *x) {
#pragma stencil
  for (int i = 0; i < s->n; i++) /* threads */
    s->bins[cell[i] % N] += x[i];
}

KERNEL double moments(int n, double *total, const double *x) {
  double sums[3] = {0}, sign = 1;
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    for (int c = 0; c < 3; c++) sums[c] += c * x[i];
    *total += x[i];
    sign *= x[i] > 100 ? -1 : 1;
  }
  return sums[1] + sums[2] * sign;
}

KERNEL void in_a_time_loop(int n, double *trace, double *x) {
#pragma stencil
  for (int t = 0; t < 3; t++) {
    double sum = 0;
    for (int i = 0; i < n; i++) /* threads */
      sum += x[i];
    x[t] = trace[t] = sum;
  }
}

static double norm(int n, const double *x) {
  double sum = 0;
  for (int i = 0; i < n; i++) /* threads */
    sum += x[i] * x[i];
  return sum;
}
KERNEL void in_a_callee(int n, double *trace, const double *x) {
#pragma stencil
  { *trace = norm(n, x); }
}

KERNEL void reverses(int n, double *f, const int *order, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    f[order[i]] = x[i];
}

int main(void) {
  static double x[N], f[N];
  static struct particle all[N];
  int n = opaque(N), order[N];
  uint8_t *from = bytes(n), *to = bytes(n);
  for (int i = 0; i < n; i++) x[i] = from[i], order[i] = n - 1 - i;
  struct system s = {n, all, 0, f};
  AFTER(pairs(n, f, x), f, n);
  AFTER(pairs_of_vectors(n, x), *field, 3 * n);
  AFTER(pairs_of_structs(&s, x), &all->x, 3 * n);
  SHOW(s.energy);
  AFTER(edges(n, f, from, to, x), f, n);
  AFTER(deposits(&s, to, x), f, n);
  SHOW(moments(n, f, x));
  AFTER(in_a_callee(n, f + 1, x), f, n);
  AFTER(in_a_time_loop(n, f, x), f, n);
  AFTER(reverses(n, f, order, x), f, n);
}
