// Where a NaN would change a test, the steps are tiled only while none can arise.
// RUN: %{compare} %s --targets none
// RUN: %{compare} %s --targets none -DREAL=float -O0
#include "../Inputs/case.h"

#ifndef REAL
#define REAL double
#endif
enum { N = 600, M = 24, FAR = (N - 3) * M + 4 };
static REAL a[N * M], b[N * M], gain[N * M];
#define EACH for (int i = 1; i < N - 1; i++) for (int j = 1; j < M - 1; j++)
#define AT(a, di, dj) a[(i + di) * M + j + dj]
#define SUM(a) (AT(a, 0, 0) + AT(a, -1, 0) + AT(a, 1, 0) + AT(a, 0, -1) + AT(a, 0, 1))
#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define LOOP(update, more)                                                                         \
  int step = 0;                                                                                    \
  REAL sum;                                                                                        \
  _Pragma("stencil") do {                                                                          \
    memcpy(b, a, sizeof a);                                                                        \
    sum = 0;                                                                                       \
    EACH { REAL d = (AT(a, 0, 0) = update) - AT(b, 0, 0); sum += d * d; }                          \
    more;                                                                                          \
  } while (++step < 90 && sqrt(sum) / N > 1e-5);                                                   \
  return step

KERNEL int sound(REAL count) { LOOP(SUM(b) / count, a[7] = 0.5f * step; memset(a, 0, 16)); } /* tiled threads */
KERNEL int with_gains(void) { LOOP(SUM(b) / 5 * AT(gain, 0, 0), ); } /* threads */
KERNEL int with_divisors(void) { LOOP(SUM(b) / 5 / AT(gain, 0, 0), ); } /* threads */
KERNEL int with_roots(void) { LOOP(SUM(b) / 5 + 0 * sqrtf(AT(gain, 0, 0)), ); } /* threads */
KERNEL int by_store(REAL x) { LOOP(SUM(b) / 5, if (step == 6) a[FAR] = x); } /* threads */
KERNEL int by_update(REAL x) { LOOP(SUM(b) / 5, if (step == 6) a[FAR] *= x); } /* threads */
KERNEL int by_fill(void) { LOOP(SUM(b) / 5, if (step == 6) memset(a + FAR, 255, 16)); } /* threads */
KERNEL int by_copy(void) { LOOP(SUM(b) / 5, if (step == 6) memcpy(a + FAR, gain + FAR, 64)); } /* threads */
KERNEL int by_word(REAL x) { LOOP(SUM(b) / (i == N - 3 ? 1 : 5) * (i == N - 3 && step == 6 ? x : 1), ); } /* threads */

// A NaN makes this maximum forget the rows before it.
KERNEL int by_macro(int spoilt) {
  int step = 0;
#pragma stencil
  while (++step < 90) {
    REAL worst = 0;
    memcpy(b, a, sizeof a);
    EACH { REAL d = fabs((AT(a, 0, 0) = SUM(b) / 5) - AT(b, 0, 0)); worst = MAX(worst, d); } /* tiled threads */
    if (worst < 0.01) break;
    if (step == spoilt) a[FAR] = NAN;
  }
  return step;
}

static void start(REAL far_gain) {
  for (int i = 0; i < N * M; i++)
    a[i] = abs(i / M - N / 2) < 4 ? i % 7 * 9 : i % 5 * 0.001f, gain[i] = 1;
  gain[FAR] = far_gain;
}

static void finish(int steps) {
  for (int i = 0; i < N * M; i++)
    a[i] = isnan(a[i]) ? -1 : a[i];
  printf("%d steps\n", steps);
  DIGEST(a, N * M);
}

int main(void) {
  static const REAL oddities[] = {1, NAN, INFINITY, -1e30f, 0};
  for (int k = 0; k < 5; k++) {
    REAL x = oddities[k];
    start(1), finish(sound(5));
    start(x), finish(with_gains());
    start(x), finish(with_divisors());
    start(x), finish(with_roots());
    start(1), finish(by_store(x));
    start(1), finish(by_update(x));
    start(1), finish(by_fill());
    start(x), finish(by_copy());
    start(1), finish(by_word(x));
    start(1), finish(by_macro(k == 2 ? 9 : 0));
  }
}
