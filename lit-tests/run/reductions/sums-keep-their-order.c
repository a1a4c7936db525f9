// Floating sums and products without a clause have the plain build's bits.
// RUN: %{compare} %s
// RUN: %{compare} %s -O0
// RUN: %if fma %{ %{compare} %s -mfma %}
#include "../Inputs/case.h"
#include <fenv.h>

#define INSIDE for (int i = 1; i < n - 1; i++) for (int j = 1; j < m - 1; j++)
#define AT(a, di, dj) a[(i + di) * m + j + dj]
#define MEAN(a) ((AT(a, -1, 0) + AT(a, 1, 0) + AT(a, 0, -1) + AT(a, 0, 1)) / 4)

KERNEL double beside_a_store(int n, int m, const double *a, double *b) {
  double sum = 0.1;
#pragma stencil
  INSIDE { /* threads */
    double change = MEAN(a) - AT(a, 0, 0);
    AT(b, 0, 0) = MEAN(a), sum += change * change;
  }
  return sum;
}

KERNEL float alone(int n, int m, const float *a) {
  float sum = 0;
#pragma stencil
  INSIDE sum -= fabsf(MEAN(a) - AT(a, 0, 0)); /* threads */
  return sum;
}

KERNEL double of_each_kind(int n, int m, const double *a, double *b) {
  float narrow = 0;
  double twice = -0.0, product = 1, largest = 0;
  long double wide = 0;
  int count = 0;
#pragma stencil
  INSIDE { /* threads */
    double x = AT(b, 0, 0) = MEAN(a);
    narrow += x, wide += x;
    twice = twice + x - AT(a, 0, 0);
    product *= 1 + (x - 1) / 1000;
    if (x > largest) largest = x;
    count += x > 1;
  }
  printf("%a %La %a %a %d\n", narrow, wide, product, largest, count);
  return twice;
}

struct totals { double low, high; };
KERNEL void under_tests(int n, int m, const double *a, double *b, struct totals *totals) {
#pragma stencil
  INSIDE { /* threads */
    double x = AT(b, 0, 0) = MEAN(a);
    if (x < 0.9) totals->low += x;
    else if (x > 1.2) totals->low -= x / 3, totals->high += x * x;
    totals->high = x > 1 ? totals->high + 0.3 : totals->high - x;
  }
}

KERNEL double in_place(int n, int m, double *a) {
  double sum = 0;
#pragma stencil
  INSIDE { /* threads */
    double change = MEAN(a) - AT(a, 0, 0);
    AT(a, 0, 0) += 1.5 * change, sum += fabs(change);
  }
  return sum;
}

KERNEL double of_rows(int n, int m, const double *a) {
  double sum = 0;
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double row = 0;
    for (int j = 0; j < m; j++) row += a[i * m + j];
    sum += row;
  }
  return sum;
}

// No term is added, so the zero must keep its sign.
KERNEL double rounded_down(int n, int m, const double *a, double *b) {
  double sum = 0;
#pragma stencil
  INSIDE /* serial: modes are not the default */
    if ((AT(b, 0, 0) = MEAN(a)) < 0) sum += AT(a, 0, 0);
  return sum;
}

// Its inner loop alone would gain nothing, and hide the advice.
KERNEL double triangle(int n, int m, const double *a, double *b) {
  double sum = 0;
#pragma stencil
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i % m; j++)
      sum += AT(b, 0, 0) = 2 * AT(a, 0, 0); /* warning: reduction\(\+ : sum\) */
  return sum;
}

int main(void) {
  static const int sizes[][2] = {{3, 3}, {40, 67}, {700, 531}, {3, 90001}, {9000, 5}};
  for (int k = 0; k < 5; k++) {
    int n = opaque(sizes[k][0]), m = opaque(sizes[k][1]);
    double *a = doubles(n * m), *b = doubles(n * m);
    struct totals totals = {0, 0};
    SHOW(beside_a_store(n, m, a, b));
    SHOW(alone(n, m, floats(n * m)));
    SHOW(of_each_kind(n, m, a, b));
    AFTER(under_tests(n, m, a, b, &totals), &totals, 1);
    SHOW(in_place(n, m, a));
    SHOW(of_rows(n, m, a));
    SHOW(triangle(n, m, a, b));
    fesetround(FE_DOWNWARD);
    double zero = rounded_down(n, m, a, b);
    fesetround(FE_TONEAREST);
    SHOW(zero);
    DIGEST(a, n * m), DIGEST(b, n * m);
  }
}
