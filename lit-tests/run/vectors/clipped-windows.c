// Inner loops whose bounds follow the row's counter. A guess at the interior may be right or wrong:
// windows are also longer than their rows.
// RUN: %{compare} %s --targets none
//
// Where the guess is right, the signal is side by side, the weight is one scalar, and no lane idles.
// RUN: rm -rf %t && %{stencil} -O2 -c %s -o %t.o -fplugin-arg-stencil-targets=none -fplugin-arg-stencil-dump=%t
// RUN: cd %t && cat $(ls *.txt | sort -t. -k3n) | grep -E '^nest|widened' | FileCheck %s
#include "../Inputs/case.h"
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define FILTER(name, points, taps, term) \
  KERNEL void name(int n, int t, float *y, const float *x, const float *h) { \
    _Pragma("stencil") for (int i = 0; i < (points); i++) { \
      float sum = 0; \
      for taps sum += term; \
      y[i] = sum; \
    } }

// CHECK-LABEL: nest in causal
// CHECK-NEXT: widened, {{.*}} steps: 4 none 4
FILTER(causal, n, (int k = 0; k < t && k <= i; k++), h[k] * x[i - k]) /* vectors */
// CHECK-LABEL: nest in ahead
// CHECK-NEXT: widened, {{.*}} steps: 4 none 4
FILTER(ahead, n, (int k = 0; k < MIN(t, n - i); k++), h[k] * x[i + k]) /* vectors */
// CHECK-LABEL: nest in centred
// CHECK-NEXT: widened, {{.*}} steps: 4 none 4
FILTER(centred, n, (int k = MAX(-t, -i); k <= MIN(t, n - 1 - i); k++), h[k + t] * x[i + k]) /* vectors */
// CHECK-LABEL: nest in full_by_taps
// CHECK-NEXT: widened, {{.*}} steps: 4 none 4
FILTER(full_by_taps, n + t - 1, (int k = MAX(0, i - n + 1); k <= MIN(i, t - 1); k++), h[k] * x[i - k]) /* vectors */
// CHECK-LABEL: nest in full_by_samples
// CHECK-NEXT: widened, {{.*}} steps: 4 none 4
FILTER(full_by_samples, n + t - 1, (int k = MAX(0, i - t + 1); k <= MIN(i, n - 1); k++), h[i - k] * x[k]) /* vectors */

// What is the same all along the row adds no presumption, which could only be false.
// CHECK-LABEL: nest in square
// CHECK-NEXT: widened, [[#PLAIN:]] presumptions
FILTER(square, n, (int k = MAX(0, i - t); k <= MIN(n - 1, i + t); k++), h[k - i + t] * x[k]) /* vectors */
// CHECK-LABEL: nest in symmetric
// CHECK-NEXT: widened, [[#PLAIN]] presumptions, steps: 4 none 4
FILTER(symmetric, n, (int k = MAX(0, i - t); k <= MIN(n - 1, i + t); k++), h[abs(k - i)] * x[k]) /* vectors */
// CHECK-LABEL: nest in disc
// CHECK-NEXT: widened, [[#PLAIN]] presumptions
FILTER(disc, n, (int k = MAX(0, i - t); k <= MIN(n - 1, i + t); k++) if ((k - i) * (k - i) < t), x[k]) /* vectors */

// Two loops in turn, of which either may be the longer.
// CHECK-LABEL: nest in in_turn
// CHECK-NEXT: widened, {{.*}} steps: 4 4 4
KERNEL void in_turn(int n, int t, int r, float *y, const float *x) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    float mean = 0, spread = 0;
    for (int k = 0; k < t; k++) mean += x[MAX(i - k, 0)];
    for (int k = 0; k < r; k++) spread += mean - x[MIN(i + k, n - 1)];
    y[i] = spread;
  }
}

// These counts differ from lane to lane, and some are zero.
// CHECK-LABEL: nest in lags
// CHECK-NEXT: widened with masks
FILTER(lags, n, (int k = i; k < t; k++), h[k - i] * x[k - i] * h[k]) /* vectors */
KERNEL void columns(int n, const int *depth, float *p, const float *weight) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    if (depth[i] == 5) continue;
    float above = 0, before = 1;
    for (int k = 0; k < depth[i]; k++) {
      float next = before + weight[k * n + i];
      before = above, p[k * n + i] = above = next;
    }
  }
}

int main(void) {
  for (int n = 1; n < 400; n += 1 + n / 2)
    for (int t = 1; t < 200; t = 3 * t + n % 3) {
      float *x = floats(n), *y = floats(n + t), *h = floats(t), *wide = floats(2 * t + 1);
#define TRY(name, weights) AFTER(name(n, t, y, x, weights), y, n + t);
      TRY(causal, h) TRY(ahead, h) TRY(centred, wide) TRY(full_by_taps, h) TRY(full_by_samples, h)
      TRY(square, wide) TRY(symmetric, wide) TRY(disc, h)
      AFTER(in_turn(n, t, n % 23, y, x), y, n);
      AFTER(lags(n, t, y, floats(t), h), y, n);
      int *depth = indices(n, 4);
      for (int i = 0; i < n; i++) depth[i] += t % 7 - 1;
      float *p = floats(9 * n);
      AFTER(columns(n, depth, p, floats(9 * n)), p, 9 * n);
    }
}
