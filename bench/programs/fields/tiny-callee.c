/* The pragma is in a function of five iterations, which every point of a grid calls. */
#include "../speed.h"
static double coefficient[5][7];
KERNEL void exact(double x, double y, double out[5]) {
#pragma stencil
  for (int m = 0; m < 5; m++)
    out[m] = coefficient[m][0] + x * (coefficient[m][1] + x * (coefficient[m][2] + x * coefficient[m][3])) +
             y * (coefficient[m][4] + y * (coefficient[m][5] + y * coefficient[m][6]));
}
static void add_scaled(int n, double factor, const double *x, double *y) {
#pragma stencil
  for (int i = 0; i < n; i++) y[i] += factor * x[i];
}
KERNEL void force(int n, int fields, double *u) {
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      double value[5];
      exact(i * 0.01, j * 0.01, value);
      add_scaled(fields, 0.1, value, u + (j * n + i) * 5);
    }
}
int main(void) {
  int n = scaled(200, 2);
  double *u = doubles(5 * n * n);
  for (int i = 0; i < 35; i++) coefficient[i / 7][i % 7] = noise(i);
  TIME(120, force(n, opaque(5), u), u, 5 * n * n);
}
