// Sums and recurrences keep their order, and neighbouring ones run side by side.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"

KERNEL void covariance(int n, int m, double *c, const double *d) {
#pragma stencil
  for (int i = 0; i < m; i++) /* vectors */
    for (int j = i; j < m; j++) {
      c[i * m + j] = 0;
      for (int k = 0; k < n; k++) c[i * m + j] += d[k * m + i] * d[k * m + j];
      c[j * m + i] = c[i * m + j] /= n + 1;
    }
}
KERNEL void spread(int n, int m, double *mean, const double *d) {
#pragma stencil
  for (int j = 0; j < m; j++) { /* vectors */
    for (int i = 0; i < n; i++) mean[j] += d[i * m + j];
    for (int i = 0; i < n; i++)
      if (d[i * m + j] > 1) mean[j] *= d[i * m + j];
  }
}
KERNEL void smooth(int n, int m, double *u) {
#pragma stencil
  for (int j = 0; j < m; j++) { /* vectors */
    for (int i = 1; i < n; i++) u[i * m + j] += 0.5 / u[(i - 1) * m + j];
    for (int i = n - 2; i >= 0; i--) u[i * m + j] += 0.1 * u[(i + 1) * m + j];
  }
}
KERNEL void products(int n, int m, double *c, const double *d) {
#pragma stencil
  for (int i = 0; i < m; i++) /* vectors */
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += d[i * n + k] * d[j * n + k];
      c[i * m + j] += sum;
    }
}
KERNEL long escapes(int h, int w) {
  long total = 0;
  int last = -1;
#pragma stencil
  for (int y = 0; y < h; y++) /* vectors */
    for (int x = 0; x < w; x++) {
      float a = 3.f * x / w - 2, b = 1.f * y / h, r = 0, i = 0, next;
      int k = 0;
      for (; k < 40 && r * r + i * i < 4; k++) next = r * r - i * i + a, i = 2 * r * i + b, r = next;
      total += k;
      if (k == 40) last = y * w + x;
    }
  return total * 100000 + last;
}
KERNEL double best_window(int n, int taps, const double *d) {
  double best = 0;
  int where = -1;
#pragma stencil
  for (int i = 0; i < n - taps; i++) { /* vectors */
    double sum = 0;
    for (int k = 0; k < taps; k++) sum += d[i + k];
    if (sum > best) best = sum, where = i;
  }
  return best + where;
}

int main(void) {
  for (int m = 1; m < 150; m += 1 + m / 3) {
    int n = m * 5 % 11;
    double *d = doubles(n * m + 1), *c = doubles(m * m);
    AFTER(covariance(n, m, c, d), c, m * m);
    AFTER(spread(n, m, c, d), c, m);
    AFTER(products(n, m, c, d), c, m * m);
    AFTER(smooth(n, m, d), d, n * m);
    SHOW(escapes(n, m));
    SHOW(best_window(n * m, m % 7, d));
  }
}
