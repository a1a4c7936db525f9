// A gather through a table runs as a kernel unless it may read what the launch writes.
// RUN: %{compare} %s
#include "../Inputs/case.h"
#define PRODUCT                                                                                    \
  {                                                                                                \
    double sum = 0;                                                                                \
    for (int k = start[i]; k < start[i + 1]; k++) sum += a[k] * x[column[k]];                      \
    y[i] = sum;                                                                                    \
  }
KERNEL void sparse(int n, double *y, const int *start, const int *column, const double *a, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) PRODUCT /* parallel */
}
KERNEL void sparse_in_place(int n, double *y, const int *start, const int *column, const double *a, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) PRODUCT /* serial: may overlap */
}
// These two read on both sides of their output, so only the rules of C can clear them.
KERNEL void restricted(int n, double *restrict y, const int *start, const int *column, const double *a, const double *x) {
#pragma stencil
  for (int i = 0; i < n; i++) PRODUCT /* parallel */
}
KERNEL void typed(int n, long *out, const double *x, const int *index) {
#pragma stencil
  for (int i = 0; i < n; i++) out[i] = 1000 * x[index[i]]; /* parallel */
}
// A pointer out of memory may be based on the restricted one.
KERNEL void based(int n, double *restrict y, double **alias, const int *index) {
  *alias = y - n;
  const double *x = alias[opaque(0)];
#pragma stencil
  for (int i = 0; i < n; i++) y[i] = x[index[i]] + 1; /* serial: may overlap */
}
#define CORNERS e[i] = u[nodes[3 * i]] - 0.5 * u[nodes[3 * i + 1]] + u[nodes[3 * i + 2]];
KERNEL void elements(int n, double *e, const int *nodes, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) CORNERS /* parallel */
}
KERNEL void elements_in_place(int n, double *e, const int *nodes, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) CORNERS /* serial: may overlap */
}
KERNEL void embedding(int n, int width, double *out, const int *token, const double *table) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    for (int j = 0; j < width; j++) out[i * width + j] = table[token[i] * width + j];
}
KERNEL void subset(int n, const int *list, double *p, const double *e) {
#pragma stencil independent
  for (int i = 0; i < n; i++) p[list[i]] += 0.4 * e[list[i]]; /* parallel */
}
int main(void) {
  int n = opaque(40000), *start = ints(n + 1), *index = indices(3 * n, n);
  for (int i = 0, next = 0; i <= n; i++) start[i] = next, next += i % 5;
  double *x = doubles(3 * n), *y = x + n, *a = doubles(2 * n), *alias;
  AFTER(sparse(n, y, start, index, a, x), y, n);
  AFTER(elements(n, y, index, x), y, n);
  // One subscript at a time points at the element that the point before writes.
  for (int at = 3 * n - 3; at < 3 * n; at++) {
    index[at] = 2 * n - 2;
    AFTER(elements_in_place(n, y, index, x), y, n);
    index[at] = 0;
  }
  index[start[n] - 1] = 2 * n - 2;
  AFTER(sparse_in_place(n, y, start, index, a, x), y, n);
  index[start[n] - 1] = 0;
  for (int i = 0; i < 3 * n; i += 2) index[i] += 2 * n;
  AFTER(restricted(n, y, start, index, a, x), y, n);
  AFTER(typed(n, (long *)y, x, index), y, n);
  for (int i = 0; i < n; i++) index[i] = n + i - 1, y[i] = i;
  AFTER(based(n, y, &alias, index), y, n);
  AFTER(embedding(n / 4, opaque(8), a, indices(n, 100), x), a, 2 * n);
  for (int i = 0; i < n; i++) index[i] = 2 * i + i % 3 / 2;
  AFTER(subset(n, index, a, x), a, 2 * n);
}
