/* Conjugate gradients on a band matrix, through small routines with strides as in the BLAS. */
#include "../speed.h"
typedef struct { int n, diagonals, *offset; double **value; } Band;
static void axpby(int n, double a, const double *x, int incx, double b, double *y, int incy) {
  PARALLEL
  for (int i = 0; i < n; i++) y[i * incy] = a * x[i * incx] + b * y[i * incy];
}
static double largest(int n, const double *x) {
  double most = 0;
#pragma stencil
#pragma omp parallel for reduction(max : most)
  for (int i = 0; i < n; i++) most = fmax(most, fabs(x[i]));
  return most;
}
static void apply(const Band *a, const double *x, double *y) {
  PARALLEL
  for (int i = 0; i < a->n; i++) {
    y[i] = 0;
    for (int d = 0; d < a->diagonals; d++) {
      int j = i + a->offset[d];
      if (j >= 0 && j < a->n) y[i] += a->value[d][i] * x[j];
    }
  }
}
KERNEL void solve(int steps, int inc, const Band *a, double *x, double *r, double *p, double *q) {
  for (int step = 0; step < steps; step++) {
    apply(a, p, q);
    double alpha = 0.1 * largest(a->n, r) / largest(a->n, q);
    axpby(a->n, alpha, p, inc, 1, x, inc);
    axpby(a->n, -alpha, q, inc, 1, r, inc);
    axpby(a->n, 1, r, inc, 0.5, p, inc);
  }
}
int main(void) {
  int m = scaled(200, 2), n = m * m, offset[] = {-m, -1, 0, 1, m};
  double *value[5], *x = doubles(n), *r = doubles(n), *p = doubles(n), *q = doubles(n);
  for (int d = 0; d < 5; d++) value[d] = doubles(n);
  TIME(1, solve(opaque(130), opaque(1), &(Band){n, 5, offset, value}, x, r, p, q), x, n);
}
