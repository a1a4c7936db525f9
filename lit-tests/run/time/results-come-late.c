// Nests with results wait in the queue, and a result is computed only if something reads it.
// RUN: %{compare} %s
// RUN: %{compare} %s -O0
#include "../Inputs/case.h"

enum { N = 90, M = 70, STEPS = 40 };
static double *a, *b;
#define EACH for (int i = 1; i < N - 1; i++) for (int j = 0; j < M; j++)
#define CHANGE (b[i * M + j] = (a[i * M + j - M] + a[i * M + j + M]) / 2, b[i * M + j] - a[i * M + j])
#define SWAP do { double *c = a; a = b, b = c; } while (0)

KERNEL double only_the_last(int steps) {
  double root = -1;
#pragma stencil
  for (int t = 0; t < steps; t++) {
    double sum = 0;
    EACH { double d = CHANGE; sum += d * d; } /* tiled threads */
    root = sqrt(sum / (t + 1));
    SWAP;
  }
  return root;
}

KERNEL double now_and_then(void) {
  double kept = 0, history[STEPS] = {0};
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    double worst = 0;
    int where = -1, count = 0;
    EACH { double d = CHANGE; count += d > 0; if (d > worst) worst = d, where = i; } /* tiled */
    SWAP;
    if (t % 17 == 5) printf("%a %d\n", worst, where);
    if (t % 17 == 6) kept = worst;
    if (t == 30) history[t] = count;
    if (t == 31) a[3 * M] += kept / worst;
  }
  return kept + history[30];
}

// The sum of the step before is read after the next launch.
KERNEL double one_step_behind(void) {
  double before = 0, sum = 1, ratio = 0;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    before = sum, sum = 0;
    EACH sum += fabs(CHANGE); /* threads */
    SWAP;
    if (t % 9 == 8) ratio += sum / before;
  }
  return ratio;
}

KERNEL double in_a_later_nest(void) {
  double total = 0;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    double sum = 0;
    EACH sum += fabs(CHANGE); /* tiled threads */
    SWAP;
    if (t % 15 == 14)
      EACH a[i * M + j] += sum * 1e-6, total += a[i * M + j]; /* threads */
  }
  return total;
}

static struct { double sum, twice; long count; } stats;
static void step(void) {
  stats.sum = 0, stats.count = 0;
  EACH { double d = CHANGE; stats.sum += fabs(d), stats.count += d < 0; } /* tiled threads */
  SWAP;
}
KERNEL void in_memory(void) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    step();
    if (t == 12) stats.twice = 2 * stats.sum;
    if (t == 20) stats.sum = stats.sum / 3, printf("%a\n", stats.sum);
    if (t == 29) memcpy(a + M, &stats.sum, sizeof *a);
  }
}

static void step_and_print(int t) {
  double count = 0;
#pragma stencil reduction(+ : count)
  EACH count += CHANGE > 0; /* tiled */
  SWAP;
  if (t % 20 == 9) printf("%a\n", count);
}
static void step_and_scale(int t) {
  float worst = 0;
  EACH worst = fmaxf(worst, CHANGE); /* tiled */
  SWAP;
  if (t % 20 == 9) printf("%a\n", worst * 3.0);
}
KERNEL void in_callees(void) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) step_and_print(t), step_and_scale(t);
}

int main(void) {
  a = doubles(N * M), b = doubles(N * M);
  SHOW(only_the_last(opaque(0)));
  SHOW(only_the_last(opaque(STEPS)));
  SHOW(now_and_then());
  SHOW(one_step_behind());
  SHOW(in_a_later_nest());
  AFTER(in_memory(), &stats, 1);
  in_callees();
  DIGEST(a, N * M), DIGEST(b, N * M);
}
