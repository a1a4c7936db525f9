// errno ends as the last error of the original loop leaves it, whichever thread or tile had that
// point, and is left alone if no point has one.
// RUN: %{compare} %s --targets none
// RUN: %{compare} %s --targets none -O0
#include "../Inputs/case.h"
#include <errno.h>
#define ERRNO(call) (errno = EPERM, call, printf("%s: %d\n", #call, errno))
KERNEL void logarithms(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = log(u[i]); /* threads */
}
KERNEL void by_columns(int n, double *v, const double *u) {
#pragma stencil tile(8, 16)
  for (int j = 0; j < n; j++) /* threads */
    for (int i = 0; i < n; i++) v[i * n + j] = log(u[i * n + j]);
}
KERNEL void roots(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = sqrt(u[i]); /* threads */
}
KERNEL void guarded_roots(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = u[i] > 0 ? sqrt(u[i]) : 0; /* threads */
}
KERNEL void roots_in_a_window(int n, int radius, double *v, const double *u) {
#pragma stencil
  for (int i = radius; i < n - radius; i++) { /* threads */
    double sum = 0;
    for (int k = -radius; k <= radius; k++) sum += sqrt(u[i + k]);
    v[i] = sum;
  }
}
KERNEL void roots_of_channels(int n, double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) u[2 * i] = sqrt(u[2 * i]) - 9, u[2 * i + 1] = sqrt(u[2 * i + 1]) - 9; /* threads */
}
KERNEL void unused(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = u[i], (void)log(u[i]); /* threads */
}
KERNEL void invariant(int n, double x, double limit, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    if (u[i] > limit) v[i] = exp(x);
}
KERNEL void invariant_and_root(int n, double x, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) v[i] = u[i] > 1.4 ? exp(x) : sqrt(u[i]); /* serial: different values */
}
KERNEL void between_loops(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* threads */
    double scale = log(u[i * n]);
    for (int j = 1; j < n; j++) v[i * n + j] = scale + log(u[i * n + j]);
  }
}
KERNEL void wavefront(int n, double *v, const double *u) {
#pragma stencil
  for (int i = 1; i < n; i++) /* threads */
    for (int j = 1; j < n; j++) v[i * n + j] = 0.25 * (v[i * n + j - 1] + v[i * n + j - n]) + log(u[i * n + j]);
}
static void step(int n, double *v, const double *w, const double *u, int t, int when) {
  for (int i = 1; i < n - 1; i++) /* tiled threads */
    for (int j = 1; j < n - 1; j++)
      v[i * n + j] = 0.5 * (w[i * n + j - n] + w[i * n + j + n]) + (log(u[i * n + j] + (t != when)) > 0);
}
// The host's call fails after step `host_when`, and errno is looked at after step `look`.
KERNEL int steps(int n, double *a, double *b, const double *u, int when, int host_when, int look) {
  int seen = 0;
#pragma stencil
  for (int t = 0; t < 8; t++) {
    step(n, t % 2 ? a : b, t % 2 ? b : a, u, t, when);
    seen += exp(t == host_when ? -1e4 : 1) > 1;
    if (t == look) seen = 100 * errno, errno = 0;
  }
  return seen;
}
KERNEL void probes(int n, double *a, double *b, const double *u, double *trace, double shift) {
#pragma stencil
  for (int t = 0; t < 8; t++) {
    step(n, t % 2 ? a : b, t % 2 ? b : a, u, t, -1);
    trace[t] = log(a[n * n / 2 + n / 2] - shift * (t == 5));
  }
}
int main(void) {
  int n = opaque(300), all = n * n;
  double *u = doubles(all), *v = doubles(all), *w = doubles(all), trace[8];
  ERRNO(logarithms(all, v, u)), ERRNO(roots(all, v, u)), ERRNO(roots_in_a_window(all, opaque(3), v, u));
  ERRNO(invariant(all, -1e4, 2, v, u)), ERRNO(invariant(all, -1e4, 1.4, v, u));
  ERRNO(invariant_and_root(all, 1, v, u)), ERRNO(invariant_and_root(all, -1e4, v, u));
  ERRNO(roots_of_channels(all / 2, w)), ERRNO(roots_of_channels(all / 2, w));
  ERRNO(probes(n, doubles(all), v, u, trace, 0)), ERRNO(probes(n, doubles(all), v, u, trace, 1e9));
  for (int k = 0; k < 12; k++) {
    int first = k < 2 ? (n - 2) * n : n + 1 + (int)((noise() - 0.5) * (all - 2 * n));
    int second = k < 2 ? first + 5 : n + 1 + (int)((noise() - 0.5) * (all - 2 * n));
    u[first] = -(k % 2) * 0.5, u[second] = -(1 - k % 2) * 0.5;
    ERRNO(logarithms(all, v, u)), ERRNO(by_columns(n, v, u)), ERRNO(unused(all, v, u));
    ERRNO(roots(all, v, u)), ERRNO(guarded_roots(all, v, u));
    ERRNO(roots_in_a_window(all, opaque(3), v, u)), ERRNO(between_loops(n, v, u));
    ERRNO(wavefront(n, doubles(all), u));
    errno = k % 3 ? ERANGE : 0;
    int seen = steps(n, doubles(all), doubles(all), u, 3, k % 4 * 2 - 1, k < 6 ? -1 : k - 6);
    printf("%d then %d\n", seen, errno);
    u[first] = u[second] = 1;
  }
}
