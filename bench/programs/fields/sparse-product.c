/* A matrix in compressed rows times a vector, as conjugate gradients repeats it. */
#include "../speed.h"
struct csr { int rows, *start, *column; double *value; };
KERNEL void multiply(const struct csr *a, const double *x, double *y) {
  PARALLEL
  for (int i = 0; i < a->rows; i++) {
    double sum = 0;
    for (int k = a->start[i]; k < a->start[i + 1]; k++) sum += a->value[k] * x[a->column[k]];
    y[i] = sum;
  }
}
int main(void) {
  int n = scaled(30000, 1);
  struct csr a = {n, ints(n + 1), ints(40 * n), doubles(40 * n)};
  a.start[0] = 0;
  for (int i = 0; i < n; i++) {
    a.start[i + 1] = a.start[i] + 10 + draw(30);
    for (int k = a.start[i]; k < a.start[i + 1]; k++) a.column[k] = (i + draw(2000)) % n, a.value[k] /= 25;
  }
  double *x = doubles(n), *y = doubles(n);
  TIME(50, (multiply(&a, x, y), multiply(&a, y, x)), x, n);
}
