// Each directive around real nests, with calls between them that the compiler cannot see.
// RUN: %{compare} %s --targets spirv
// RUN: env STENCIL_CACHES=1K,2K %{compare} %s --targets none
#include "../Inputs/case.h"

#include <setjmp.h>

KERNEL void step(int n, double *restrict b, const double *restrict a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < n - 1; j++) b[i * n + j] = (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j + 1]) / 3;
}
KERNEL void step_rows(int n, double **b, double **a) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* parallel */
    for (int j = 1; j < n - 1; j++) b[i][j] = (a[i - 1][j] + a[i + 1][j] + a[i][j - 1]) / 3;
}
void (*volatile hidden)(int, double *, const double *) = step;
void (*volatile hidden_rows)(int, double **, double **) = step_rows;

KERNEL void block(int n, double *restrict a, double *restrict b) {
#pragma stencil data(a[0 : n * n], b[0 : n * n])
  for (int t = 0; t < 6; t++) {
    hidden(n, b, a);
    hidden(n, a, b);
#pragma stencil host(a[0 : n], a[(n - 2) * n : n])
    memcpy(a, a + (n - 2) * n, n * sizeof *a);
#pragma stencil host(read : b[n : n])
    DIGEST(b + n, n);
  }
}
KERNEL void entered(int n, double *a, double *b) {
#pragma stencil enter data(a[0 : n * n], b[0 : n * n])
  for (int t = 0; t < 5; t++) {
    double *old = a;
    hidden(n, b, a);
    a = b, b = old;
#pragma stencil host(a[n - 1 : n : n], a[1 : n : n])
    for (int i = 0; i < n; i++) a[i * n + n - 1] = a[i * n + 1];
  }
#pragma stencil host
  SHOW(a[n + 3]);
  hidden(n, b, a);
#pragma stencil exit data(a[0 : n * n], b[0 : n * n])
}
KERNEL void tables(int n, double **a, double **b) {
#pragma stencil data(a[0 : n][0 : n], b[0 : n][0 : n], a[0 : n], b[0 : n])
  for (int t = 0; t < 4; t++) {
    hidden_rows(n, b, a);
#pragma stencil host(b[0 : n][0 : 2], b[0 : n])
    for (int i = 0; i < n; i++) SHOW(b[i][0] = b[i][1]);
    hidden_rows(n, a, b);
  }
}
KERNEL void two_steps(int n, double *out, double *mid, const double *in) {
#pragma stencil scratch(mid[0 : n * n])
  {
    for (int i = 0; i < n * n; i++) mid[i] = in[i] * 2; /* parallel */
    for (int i = 1; i < n * n; i++) out[i] = mid[i] - mid[i - 1]; /* parallel */
  }
}
KERNEL void refused(int n, double *a, double *b) {
  int i = 0;
  hidden(n, b, a);
  if (n & 1) goto middle;
#pragma stencil /* warning: goto */
  for (; i < n * n; i++) {
    hidden(n, a, b);
  middle:
    b[i] += a[n + 1];
    if (i > 2 * n) break;
  }
}
KERNEL void calls_refused(int n, double *a, double *b) {
  void (*volatile call)(int, double *, double *) = refused;
#pragma stencil data(a[0 : n * n], b[0 : n * n])
  { call(n, a, b); }
}

static jmp_buf escape;
KERNEL void gives_up(int n, double *a, double *b) {
#pragma stencil data(a[0 : n * n], b[0 : n * n])
  {
    hidden(n, b, a);
    longjmp(escape, 1);
  }
}
KERNEL void unmaps_after_a_jump(int n) {
  size_t size = 2 * n * n * sizeof(double);
  double *both = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!setjmp(escape)) gives_up(n, both, both + n * n);
  munmap(both, size);
}

int main(void) {
  int n = opaque(37), size = n * n;
  double *a = doubles(size), *b = doubles(size);
  unmaps_after_a_jump(n);
  AFTER(block(n, a, b), a, size), DIGEST(b, size);
  AFTER(entered(n, a, b), a, size), DIGEST(b, size);
  AFTER(tables(n, rows_of(a, n, n), rows_of(b, n, n)), a, size), DIGEST(b, size);
  AFTER(two_steps(n, b, doubles(size), a), b, size);
  AFTER(calls_refused(n, a, b), a, size), DIGEST(b, size);
}
