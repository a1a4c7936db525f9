// The rows that run ahead of the queue see what happens between the launches, and so does errno.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <errno.h>

enum { N = 120 };
static double total;
#define SWAP do { double *c = a; a = b, b = c; } while (0)

// No waiting launch uses the wall of the second array yet, so the host sets it at once.
KERNEL int with_walls(double *a, double *b, int n) {
  int step = 0;
#pragma stencil
  for (; step < 40; step++) {
    for (int j = 0; j < n; j++) a[j] = a[(n - 1) * n + j] = 0;
    double worst = 0;
    for (int i = 1; i < n - 1; i++) /* threads */
      for (int j = 1; j < n - 1; j++) {
        int at = i * n + j;
        b[at] = (a[at - n] + a[at + n] + a[at - 1] + a[at + 1]) / 4;
        worst = fmax(worst, fabs(b[at] - a[at]));
      }
    SWAP;
    if (worst < 1e-3) break;
  }
  return step;
}

// A store that waits takes its value from a result that waits.
KERNEL int with_feedback(double *a, double *b, int n, int at) {
  int step = 0;
#pragma stencil
  for (; step < 20; step++) {
    total = 0;
    for (int i = 0; i < n; i++) b[i] = a[i] / 2, total += a[i]; /* threads */
    b[at] = total;
    double worst = 0;
    for (int i = 0; i < n; i++) a[i] = b[i], worst = fmax(worst, fabs(b[i] - 1) * (i == at)); /* threads */
    if (worst < 1e-3) break;
  }
  return step;
}

KERNEL int with_root(double *a, double *b, int n) {
  errno = 0;
#pragma stencil
  for (int step = 0; step < 9; step++) {
    double sum = 0;
    for (int i = 0; i < n; i++) b[i] = a[i] / 2, sum += a[i] - 5 * (step == 3); /* threads */
    SWAP;
    sum = sqrt(sum);
    if (step == n) printf("%g\n", sum);
  }
  return errno;
}

// This sum cannot be negative, so its root need not wait.
KERNEL int with_norm(double *a, double *b, int n) {
  errno = 0;
#pragma stencil
  for (int step = 0; step < 9; step++) {
    double sum = 0;
    for (int i = 0; i < n; i++) b[i] = a[i] / 2, sum += a[i] * a[i]; /* tiled threads */
    SWAP;
    sum = sqrt(sum);
    if (step == n) printf("%g\n", sum);
  }
  return errno;
}

static double *zeros(void) {
  return memset(doubles(N * N), 0, N * N * sizeof(double));
}

int main(void) {
  int n = opaque(N);
  for (int round = 0; round < 4; round++) {
    double *a = zeros(), *b = zeros();
    for (int j = 0; j < n; j++) a[n + j] = 1;
    SHOW(with_walls(a, b, n));
    a = zeros(), b = zeros();
    for (int j = 0; j < n; j++) b[j] = 100;
    a[n + 9] = 0.003;
    SHOW(with_walls(a, b, n));
  }
  double *a = zeros();
  a[7] = 1;
  SHOW(with_feedback(a, zeros(), n * n, n * n / 2));
  SHOW(with_root(doubles(n * n), zeros(), n * n));
  SHOW(with_norm(doubles(n * n), zeros(), n * n));
}
