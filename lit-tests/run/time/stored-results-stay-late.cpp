// A result stays late although host code scales it and puts it in memory.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets none -O0
#include "../Inputs/case.h"
#include <algorithm>

enum { N = 600, M = 24 };
#define EACH for (int i = 1; i < N - 1; i++) for (int j = 1; j < M - 1; j++)
#define AT(a, di, dj) a[(i + di) * M + j + dj]
#define CHANGE ((AT(b, 0, 0) = (AT(a, 0, 0) + AT(a, -1, 0) + AT(a, 1, 0) + AT(a, 0, -1) + AT(a, 0, 1)) / 5) - AT(a, 0, 0))

static double *a, *b;
static struct { double change, before; float norm; } s;

static void largest() {
  double most = 0;
  EACH most = fmax(most, fabs(CHANGE)); /* tiled */
  s.change = most;
  std::swap(a, b);
}
static void in_place(double factor) {
  s.change = 0;
  EACH { double d = CHANGE; s.change += d * d; } /* tiled threads */
  s.change = sqrt(s.change / (N * M)) * factor;
  std::swap(a, b);
}
static void twice(double *to, double factor) {
  double sum = 0;
  EACH { double d = CHANGE; sum += d * d; } /* threads */
  s.before = s.change;
  s.norm = sum * factor;
  *to = sum;
  s.change = s.change / 2;
  std::swap(a, b);
}

#define SOLVE(step, test)                                                                          \
  int steps = 0;                                                                                   \
  _Pragma("stencil") while (++steps < 120) {                                                       \
    step;                                                                                          \
    if (steps % 50 == 0) printf("%a %a\n", s.change, s.before);                                    \
    if (test) break;                                                                               \
  }                                                                                                \
  return steps

KERNEL int by_largest() { SOLVE(largest(), s.change < 0.02); }
KERNEL int by_root(double factor) { SOLVE(in_place(factor), !(s.change > 2e-3)); }
KERNEL int by_copy(double *to, double factor) { SOLVE(twice(to, factor), s.norm < 0.1); }

static void start() {
  a = doubles(N * M), b = doubles(N * M);
  for (int i = 0; i < N * M; i++)
    b[i] = a[i] = abs(i / M - N / 2) < 4 ? 9 * a[i] : a[i] / 100;
}

static void finish(int steps) {
  printf("%d %a %a %a\n", steps, s.change, s.before, s.norm);
  DIGEST(a, N * M);
}

int main() {
  start(), finish(by_largest());
  for (double factor : {1.0, 3.0, -1.0, 0.0}) {
    start(), finish(by_root(factor));
    start(), finish(by_copy(&s.change, factor));
    start(), finish(by_copy(a + 300 * M, factor));
  }
}
