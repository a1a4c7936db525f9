// A loop that tests its result at each step is tiled, and ends on the same step.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets spirv -O0
#include "../Inputs/case.h"

enum { N = 600, M = 24 };
static double *a, *b, error;
#define EACH for (int i = 1; i < N - 1; i++) for (int j = 1; j < M - 1; j++)
#define AT(a, di, dj) a[(i + di) * M + j + dj]
#define MEAN(a) ((AT(a, 0, 0) + AT(a, -1, 0) + AT(a, 1, 0) + AT(a, 0, -1) + AT(a, 0, 1)) / 5)
#define SWAP do { double *c = a; a = b, b = c; } while (0)

KERNEL int by_largest(double limit) {
  int step = 0;
  double worst = 1;
#pragma stencil
  while (worst > limit) {
    worst = 0;
    EACH { /* tiled */
      double change = fabs((AT(b, 0, 0) = MEAN(a)) - AT(a, 0, 0));
      if (change > worst) worst = change;
    }
    SWAP;
    step++;
  }
  printf("%a\n", worst);
  return step;
}

// With a copy back, walls, a source, and the result in memory.
KERNEL int with_more_in_a_step(double limit) {
  int step = 0;
#pragma stencil
  do {
    memcpy(b, a, N * M * sizeof *a);
    error = 0;
    EACH AT(a, 0, 0) = MEAN(b), error = fmax(error, fabs(AT(a, 0, 0) - AT(b, 0, 0))); /* tiled */
    for (int i = 0; i < N; i++) a[i * M] = a[i * M + 1];
    for (int j = 0; j < M; j++) a[j] = a[M + j];
    if (step == 9) a[N / 2 * M + 5] += a[7 * M + 3];
    a[9 * M + 5] *= 1.0001;
  } while (++step < 300 && !(error * 2 < limit));
  return step;
}

// A NaN far from the patch makes the sum NaN, which ends the first loop but not the second.
KERNEL int while_above(double limit, int spoilt) {
  int step = 0;
  double root;
#pragma stencil
  do {
    double sum = 0;
    EACH { double d = (AT(b, 0, 0) = MEAN(a)) - AT(a, 0, 0); sum += d * d; } /* threads */
    SWAP;
    root = sqrt(sum / (N * M));
    if (++step == spoilt) a[(N - 3) * M + 4] = NAN;
  } while (root > limit);
  return step;
}

KERNEL int until_below(double limit, int spoilt) {
  int step = 0;
#pragma stencil
  while (++step < 150) {
    double sum = 0;
    EACH { double d = MEAN(a) - AT(a, 0, 0); AT(b, 0, 0) = MEAN(a), sum += d * d; } /* tiled threads */
    SWAP;
    if (sqrt(sum / (N * M)) < limit) break;
    if (step == spoilt) a[(N - 3) * M + 4] = NAN;
  }
  return step;
}

// The change is large only in some rows.
static void start(int row) {
  a = doubles(N * M), b = doubles(N * M);
  for (int i = 0; i < N * M; i++)
    b[i] = a[i] = abs(i / M - row) < 4 ? 9 * a[i] : a[i] / 100;
}

static void finish(int steps) {
  for (int i = 0; i < N * M; i++)
    a[i] = isnan(a[i]) ? -1 : a[i];
  printf("%d steps\n", steps);
  DIGEST(a, N * M);
}

int main(void) {
  static const int rows[] = {N / 2, 2, N - 40};
  for (int k = 0; k < 3; k++) {
    start(rows[k]), finish(by_largest(0.02));
    start(rows[k]), finish(with_more_in_a_step(0.05));
    start(rows[k]), finish(while_above(2e-3, k * 7));
    start(rows[k]), finish(until_below(2e-3, k == 1 ? 30 : 0));
  }
}
