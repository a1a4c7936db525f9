/* The stages of a radix-2 Fourier transform in place, with a table of twiddle factors. */
#include "../speed.h"
typedef struct { float re, im; } Complex;
KERNEL void transform(int n, Complex *a, const Complex *twiddle) {
#pragma stencil
  for (int length = 2; length <= n; length <<= 1) {
    int half = length / 2, step = n / length;
#pragma omp parallel for
    for (int start = 0; start < n; start += length)
      for (int k = 0; k < half; k++) {
        Complex w = twiddle[k * step], u = a[start + k], v = a[start + k + half];
        Complex t = {v.re * w.re - v.im * w.im, v.re * w.im + v.im * w.re};
        a[start + k] = (Complex){0.7f * (u.re + t.re), 0.7f * (u.im + t.im)};
        a[start + k + half] = (Complex){0.7f * (u.re - t.re), 0.7f * (u.im - t.im)};
      }
  }
}
int main(void) {
  int n = 1 << (int)log2(scaled(65536, 1));
  Complex *a = (Complex *)floats(2 * n), *twiddle = (Complex *)floats(n);
  for (int k = 0; k < n / 2; k++) twiddle[k] = (Complex){cos(2 * M_PI * k / n), -sin(2 * M_PI * k / n)};
  TIME(60, transform(n, a, twiddle), a, n);
}
