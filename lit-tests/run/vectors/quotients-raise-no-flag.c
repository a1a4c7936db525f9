// Vectors divide integers as floating numbers. The program must not see the inexact flag of that.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <fenv.h>
#define FLAGS(call) (feclearexcept(FE_ALL_EXCEPT), call, printf("%s: %x\n", #call, fetestexcept(FE_ALL_EXCEPT)))
KERNEL void shares(int n, uint8_t *to, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) to[i] = a[i + 1] * 255 / (a[i] + 1); /* vectors */
}
KERNEL void windows(int n, int width, int *to, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n - width; i++) { /* threads */
    int sum = 0;
    for (int k = 0; k < width; k++) sum += a[i + k];
    to[i] = sum / (a[i] + 1);
  }
}
KERNEL void halves(int n, float *to, const uint8_t *a) {
#pragma stencil
  for (int i = 0; i < n; i++) to[i] = 0.5f * (a[i + 1] * 255 / (a[i] + 1)); /* threads */
}
int main(void) {
  for (int n = 300; n < 400000; n *= 30) {
    uint8_t *a = bytes(n + 1), *b = bytes(n);
    int *sums = ints(n);
    float *reals = allocate(n * sizeof *reals);
    for (int again = 0; again < 3; again++) {
      AFTER(FLAGS(shares(n, b, a)), b, n);
      AFTER(FLAGS(windows(n, opaque(9), sums, a)), sums, n);
      AFTER(FLAGS(halves(n, reals, a)), reals, n);
    }
  }
}
