// A step that repeats one in the queue takes over its check, unless a table has changed since. It
// keeps its own numbers, and its own turn at errno.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <errno.h>

KERNEL void cool(int steps, int n, double *a, double *b) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 1; j < n - 1; j++)
        b[i * n + j] = (a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1]) / (3 + t);
    b[n + 1] += t;
    double *c = a;
    a = b, b = c;
  }
}

// From the middle on, one row is both read and written, and only the original loop is right.
KERNEL void rewire(int steps, int n, double **a, double **b) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* serial: overlap */
      for (int j = 1; j < n - 1; j++)
        b[i][j] = 0.3 * (a[i - 1][j] + a[i + 1][j] + a[i][j - 1]);
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < n - 1; j++)
        a[i][j] = 0.5 * (a[i][j] + b[i][j]);
    if (t == steps / 2)
      b[n / 2] = a[n / 2 + 1];
  }
}

// The subscripts drift until two meet.
KERNEL void drift(int steps, int n, double *a, double *b, int *place) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[place[i] * n + j] = a[i * n + j] + t;
    for (int i = 0; i < n * n; i++) /* threads */
      a[i] = 0.5 * (a[i] + b[i]);
    for (int i = 0; i < n; i++)
      place[i] -= t % 16 == 15 && place[i] > n / 2;
  }
}

KERNEL void fail(int steps, int n, double *a, double *b, int last_root, int last_log) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    double root = t == last_root ? -9 : 0, zero = t == last_log ? 0 : 1;
    for (int i = 0; i < n * n; i++) /* threads */
      b[i] = sqrt(a[i] + root);
    for (int i = 0; i < n * n; i++) /* threads */
      b[i] += log(a[i] * zero);
  }
}

KERNEL void cube(int steps, int n, float (*a)[n][n], float (*b)[n][n]) {
#pragma stencil
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < n - 1; i++) /* tiled */
      for (int j = 1; j < n - 1; j++)
        for (int k = 1; k < n - 1; k++)
          b[i][j][k] = (a[i - 1][j][k] + a[i + 1][j][k] + a[i][j - 1][k] + a[i][j + 1][k + 1]) / 4;
    float (*c)[n][n] = a;
    a = b, b = c;
  }
}

int main(void) {
  int n = opaque(70);
  double *a = doubles(n * n), *b = doubles(n * n);
  for (int last = 17; last < 24; last += 6) {
    errno = 0;
    fail(30, n, a, b, last, 20);
    printf("%d\n", errno);
  }
  b = doubles(n * n);
  for (int steps = 1; steps < 400; steps *= 7)
    AFTER(cool(steps, n, a, b), a, n * n), DIGEST(b, n * n);
  AFTER(rewire(40, n, rows_of(a, n, n), rows_of(b, n, n)), a, n * n);
  int *place = ints(n);
  for (int i = 0; i < n; i++)
    place[i] = i;
  AFTER(drift(50, n, a, b, place), a, n * n);
  for (int side = 14; side < 34; side += 9) {
    float *c = floats(side * side * side), *d = floats(side * side * side);
    AFTER(cube(91, side, (void *)c, (void *)d), d, side * side * side);
  }
}
