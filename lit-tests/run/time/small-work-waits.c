// Sources, probes, receivers, copies and fills between the sweeps wait with them.
// RUN: %{compare} %s --targets spirv
// RUN: %{compare} %s --targets none -O0 -g
// RUN: %{compare} %s --targets none -D_FORTIFY_SOURCE=2
// RUN: %{compare} %s --targets none -fno-builtin
#include "../Inputs/case.h"
enum { STEPS = 24, N = 80, M = 64, POINTS = 6 };
#define SWEEP \
  for (int i = M; i < (N - 1) * M; i++) v[i] = 0.25 * (u[i - M] + u[i + M] + u[i - 1] + u[i + 1]); \
  double *was = u; \
  u = v, v = was
double trace[STEPS][POINTS], first[N * M], second[N * M];
int where[POINTS] = {200, 1700, 1701, 2900, 3333, 4800};

static double ricker(double t) { return (1 - 2 * t * t) * exp(-t * t); }
static void inject(double *u, int at, int t) { u[at] += ricker(0.1 * (t - 12)); }
static double sample(const double *u, int at) { return 0.5 * (u[at] + u[at + 1]); }
KERNEL void in_helpers(double *v, double *u) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    SWEEP; /* tiled */
    inject(u, 2000, t);
    trace[t][0] = sqrt(fabs(u[900])) + sin(u[901]);
  }
}
KERNEL void returned_by_a_helper(double *v, double *u) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    SWEEP; /* tiled */
    trace[t][0] = sample(u, 900);
  }
}
KERNEL void listed_sources(double *v, double *u, int count) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    SWEEP; /* tiled */
    for (int s = 0; s < count; s++) u[where[s]] += sin(0.3 * t + s);
  }
}
KERNEL void receivers(double *v, double *u, int count) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    SWEEP; /* tiled */
    for (int r = 0; r < count; r++) trace[t][r] = u[where[r]];
  }
}
KERNEL void running_total(double *v, double *u) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    SWEEP; /* tiled */
    trace[0][0] += u[900] * u[900];
    trace[0][1] = fmax(trace[0][1], u[1900]);
  }
}
KERNEL void copies_and_fills(int m) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    memset(second, 0, sizeof second);
    for (int i = 1; i < N - 1; i++) /* tiled */
      for (int j = 1; j < M; j++) second[i * M + j] += 0.5 * (first[(i - 1) * M + j] + first[(i + 1) * M + j - 1]);
    memcpy(first + M, second + M, (N - 2) * m * sizeof *first);
    memmove(trace[t], first + 2000, m / 16 * sizeof *first);
  }
}
int main(void) {
  double *u = doubles(N * M), *v = doubles(N * M);
  AFTER(in_helpers(v, u), trace, STEPS);
  AFTER(returned_by_a_helper(v, u), trace, STEPS);
  AFTER(listed_sources(v, u, opaque(POINTS)), u, N * M);
  AFTER(receivers(v, u, opaque(POINTS)), trace, STEPS);
  AFTER(running_total(v, u), trace, STEPS);
  memcpy(first, u, sizeof first);
  AFTER(copies_and_fills(opaque(M)), trace, STEPS), DIGEST(first, N * M), DIGEST(second, N * M);
}
