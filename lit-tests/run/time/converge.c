// A while loop that stops on a reduction, prints as it goes and may return early.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL int solve(int n, double *w, double *u, int most) {
  double change = 1;
  int step = 0;
#pragma stencil
  while (change > 1e-3) {
    for (int i = 0; i < n * n; i++) u[i] = w[i]; /* parallel */
    change = 0;
    for (int i = 1; i < n - 1; i++) /* parallel */
      for (int j = 1; j < n - 1; j++) {
        w[i * n + j] = (u[i * n + j] + u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] + u[i * n + j + 1]) / 5;
        change = fmax(change, fabs(w[i * n + j] - u[i * n + j]));
      }
    if (++step % 16 == 0) DIGEST(w, n * n);
    if (step == most) return -1;
  }
  return step;
}
int main(void) {
  int n = opaque(50);
  double *w = doubles(n * n), *u = doubles(n * n);
  printf("%d\n", solve(n, w, u, 21)), DIGEST(w, n * n);
  printf("%d\n", solve(n, w, u, 1000)), DIGEST(u, n * n);
}
