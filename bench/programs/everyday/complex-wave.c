/* An explicit step of a complex field. */
#include "../speed.h"
#include <complex.h>
KERNEL void step(int n, double complex c, double complex *next, const double complex *u, const double *potential) {
  PARALLEL
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      int k = i * n + j;
      next[k] = u[k] + c * (u[k - n] + u[k + n] + u[k - 1] + u[k + 1] - (4 + potential[k]) * u[k]);
    }
}
int main(void) {
  int n = scaled(300, 2);
  double complex *a = (double complex *)doubles(2 * n * n), *b = (double complex *)doubles(2 * n * n), c = 0.001 * I * opaque(1);
  double *potential = doubles(n * n);
  TIME(800, (step(n, c, b, a, potential), step(n, c, a, b, potential)), a, n * n);
}
