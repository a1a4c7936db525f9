// Each way of treating the edge of a grid leaves the sweeps tiled.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#define CLAMP(x, n) ((x) < 0 ? 0 : (x) >= (n) ? (n) - 1 : (x))
#define SWAP(a, b) do { double *was = a; a = b, b = was; } while (0)
enum { STEPS = 24 };

static void sweep(int n, int m, double *b, const double *a) {
  for (int i = 1; i < n - 1; i++) /* tiled */
    for (int j = 1; j < m - 1; j++) b[i * m + j] = 0.3 * (a[(i - 1) * m + j] + a[(i + 1) * m + j]) + 0.2 * (a[i * m + j - 1] + a[i * m + j + 1]);
}
KERNEL void walls(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int j = 0; j < m; j++) a[j] = a[m + j], a[(n - 1) * m + j] = 0.01 * t; /* tiled */
    for (int i = 0; i < n; i++) a[i * m] = a[i * m + 1], a[i * m + m - 1] = -a[i * m + m - 2]; /* tiled */
    a[0] = 0.5 * (a[1] + a[m]);
    sweep(n, m, b, a);
    SWAP(a, b);
  }
}
static void wide_sweep(int n, int m, int layers, double *b, const double *a) {
  for (int i = layers; i < n - layers; i++) /* tiled */
    for (int j = layers; j < m - layers; j++) b[i * m + j] = 0.5 * (a[(i - layers) * m + j - layers] + a[(i + layers) * m + j + layers]);
}
KERNEL void layers_of_walls(int n, int m, int layers, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int g = 0; g < layers; g++) {
      for (int i = 0; i < n; i++) a[i * m + g] = a[i * m + 2 * layers - 1 - g], a[i * m + m - 1 - g] = 0; /* tiled */
      for (int j = 0; j < m; j++) a[g * m + j] = -a[(2 * layers - 1 - g) * m + j]; /* tiled */
    }
    for (int g = 0; g < layers; g++) {
      for (int j = 0; j < m; j++) a[g * m + j] *= 0.5; /* tiled */
      for (int j = 0; j < m; j++) a[(n - 1 - g) * m + j] = a[(n - 1 - layers) * m + j]; /* tiled */
    }
    wide_sweep(n, m, layers, b, a);
    SWAP(a, b);
  }
}
// These are rows, though the stores mirror each other.
KERNEL void halves(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < n / 2; i++) { /* parallel */
      for (int j = 0; j < m; j++) b[i * m + j] = a[i * m + j] + 1;
      for (int j = 0; j < m; j++) b[(n - 1 - i) * m + j] = a[i * m + j] - 1;
    }
    SWAP(a, b);
  }
}
KERNEL void periodic_halo(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 1; i < n - 1; i++) a[i * m] = a[i * m + m - 2], a[i * m + m - 1] = a[i * m + 1]; /* tiled */
    memcpy(a, a + (n - 2) * m, m * sizeof *a);
    memcpy(a + (n - 1) * m, a + m, m * sizeof *a);
    sweep(n, m, b, a);
    SWAP(a, b);
  }
}
KERNEL void guarded(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < n; i++) /* tiled */
      for (int j = 0; j < m; j++)
        if (i == 0 || j == 0 || i == n - 1 || j == m - 1) b[i * m + j] = a[i * m + j];
        else b[i * m + j] = (a[(i - 1) * m + j] + a[(i + 1) * m + j - 1] + a[i * m + j + 1]) / 3;
    SWAP(a, b);
  }
}
KERNEL void clamped(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < n; i++) /* tiled */
      for (int j = 0; j < m; j++) b[i * m + j] = 0.5 * (a[CLAMP(i - 1, n) * m + CLAMP(j + 1, m)] + a[CLAMP(i + 1, n) * m + j]);
    SWAP(a, b);
  }
}
KERNEL void wrapped(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < n; i++) /* tiled */
      for (int j = 0; j < m; j++) b[i * m + j] = 0.5 * (a[(i + 1) % n * m + (j + m - 1) % m] + a[(i + n - 1) % n * m + j]);
    SWAP(a, b);
  }
}
KERNEL void ring(int n, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < n; i++) b[i] = 0.5 * (a[(i + 1) % n] + a[i ? i - 1 : n - 1]); /* tiled */
    SWAP(a, b);
  }
}
KERNEL void growing_front(int n, int m, double *b, double *a) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = STEPS - t; i < n - STEPS + t; i++) /* tiled */
      for (int j = 1; j < m - STEPS + t; j++) b[i * m + j] = 0.5 * (a[(i - 1) * m + j + 1] + a[(i + 1) * m + j]);
    SWAP(a, b);
  }
}
int main(void) {
  int n = opaque(100), m = opaque(70), size = n * m;
  double *a = doubles(size), *b = doubles(size);
  AFTER(walls(n, m, b, a), a, size);
  AFTER(layers_of_walls(n, m, opaque(2), b, a), a, size);
  AFTER(halves(n, m, b, a), a, size);
  AFTER(periodic_halo(n, m, b, a), a, size);
  AFTER(guarded(n, m, b, a), a, size);
  AFTER(clamped(n, m, b, a), a, size);
  AFTER(wrapped(n, m, b, a), a, size);
  AFTER(ring(size, b, a), a, size);
  AFTER(growing_front(n, m, b, a), a, size), DIGEST(b, size);
}
