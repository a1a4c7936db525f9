// A result stays late although a function returns it.
// RUN: %{compare} %s --targets spirv -DMAXIMUM=std::max
// RUN: %{compare} %s --targets spirv -O0 -g -DMAXIMUM=fmax
#include "../Inputs/case.h"
#include <algorithm>
#include <iostream>
#include <vector>

enum { N = 600, M = 24 };
#define EACH for (int i = 1; i < N - 1; i++) for (int j = 1; j < M - 1; j++)
#define MEAN(a) ((a[i * M + j] + a[i * M + j - M] + a[i * M + j + M] + a[i * M + j - 1] + a[i * M + j + 1]) / 5)

struct Plate {
  std::vector<double> now, next;
  Plate() : now(N * M) {
    for (double &value : now) value = noise();
    next = now;
  }
  double step() {
    double worst = 0;
    const double *a = now.data();
    double *b = next.data();
    EACH worst = MAXIMUM(worst, fabs((b[i * M + j] = MEAN(a)) - a[i * M + j])); /* tiled */
    now.swap(next);
    return worst;
  }
#pragma stencil
  int solve(double limit) {
    int steps = 0;
    for (double change = 1; change > limit;) {
      change = step();
      if (++steps % 30 == 0) std::cout << steps << ' ' << change << '\n';
    }
    return steps;
  }
};

#pragma stencil
KERNEL double sweep(const double *a, double *b, int skips) {
  if (skips) return -1;
  double sum = 0;
  EACH { double d = MEAN(a) - a[i * M + j]; b[i * M + j] = MEAN(a), sum += d * d; } /* tiled threads */
  return sum / (N * M);
}

KERNEL double last_of(int steps, double *a, double *b) {
  double last = 0;
#pragma stencil
  for (int t = 0; t < steps; t++) {
    sweep(a, b, t == 99);
    last = sweep(b, a, t == 7);
    if (t == 7 || t == 20) printf("%a\n", sqrt(last + 1));
  }
  return last;
}

int main() {
  Plate plate;
  printf("%d\n", plate.solve(1e-3));
  DIGEST(plate.now.data(), N * M);
  double *a = doubles(N * M), *b = doubles(N * M);
  SHOW(last_of(opaque(40), a, b));
  SHOW(sweep(a, b, 0));
}
