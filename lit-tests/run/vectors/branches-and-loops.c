// The points of a row run side by side through tests, switches, calls and loops of their own.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"
#include <complex.h>

KERNEL void curve(int n, int kind, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* vectors */
    switch (kind) {
    case 0: out[i] = 1 / (1 + expf(-in[i])); break;
    case 1: out[i] = in[i] > 1 ? in[i] : 0.1f * in[i]; break;
    case 2: break;
    default: out[i] += in[i];
    }
}
KERNEL void materials(int n, double *e, const double *h, const int *kind) {
#pragma stencil
  for (int i = 1; i < n; i++) /* vectors */
    switch (kind[i] % 4) {
    case 0: e[i] += (h[i] - h[i - 1]) / 3; break;
    case 1: e[i] = 1000 / kind[i]; break;
    case 2: e[i] = 0.9 * e[i] + sqrt(h[i]);
    }
}
KERNEL void strips(int h, int w, int width, float *v, float *memory, const float *s) {
#pragma stencil
  for (int y = 0; y < h; y++) /* vectors */
    for (int x = 1; x < w; x++) {
      float d = s[y * w + x] - s[y * w + x - 1];
      if (x < width) d += memory[y * w + x] = 0.5f * memory[y * w + x] + d;
      else if (x >= w - width) d /= s[x - w + width];
      if (y < width) d *= s[y];
      v[y * w + x] += d;
    }
}
KERNEL void wrap(int n, float *out, const float *in) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    float a = 9 * (in[i] - 1);
    while (a > 1.2f) a -= 1.2f;
    while (a < 0) a += 1.2f;
    out[i] = a;
  }
}
KERNEL void wave(int n, double complex c, double complex *next, const double complex *u) {
#pragma stencil
  for (int i = 1; i < n - 1; i++) /* vectors */
    next[i] = u[i] + c * (u[i - 1] + u[i + 1] - 2 * u[i]);
}
KERNEL void pairs(int n, float *force, const float *place) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* vectors */
    float sum = 0;
    for (int j = 0; j < n; j++)
      if (i != j) sum += 1 / (place[j] - place[i] + 2);
    force[i] = sum;
  }
}

int main(void) {
  for (int w = 1; w < 200; w += 1 + w / 4) {
    int h = 1 + w * 5 % 7, n = h * w;
    float *in = floats(n), *out = floats(n), *memory = floats(n);
    double *a = doubles(2 * n), *b = doubles(2 * n);
    for (int kind = 0; kind < 4; kind++) AFTER(curve(n, kind, out, in), out, n);
    AFTER(materials(n, a, b, ints(n)), a, n);
    AFTER(strips(h, w, w / 5, out, memory, in), out, n);
    DIGEST(memory, n);
    AFTER(wrap(n, out, in), out, n);
    b[n] = b[n / 2 * 2] = INFINITY; // for the product's slow path
    wave(n, 0.1 + I, (double complex *)a, (double complex *)b);
    for (int i = 0; i < 2 * n; i++) a[i] = isnan(a[i]) ? 0 : a[i];
    DIGEST(a, 2 * n);
    AFTER(pairs(w, out, in), out, n);
  }
}
