// Two fields, edge loops, a copy, a point source and a probe on every step.
// transfers: 700000
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
enum { N = 90, M = 110, STEPS = 120 };
double e[N][M], h[N][M], old[N][M], trace[STEPS];
int main(void) {
  memcpy(e, doubles(N * M), sizeof e);
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    memcpy(old, e, sizeof e);
    for (int i = 0; i < N - 1; i++) /* tiled */
      for (int j = 0; j < M - 1; j++) h[i][j] += 0.3 * (e[i + 1][j] + e[i][j + 1] - 2 * e[i][j]);
    for (int i = 1; i < N; i++) /* tiled */
      for (int j = 1; j < M; j++) e[i][j] += 0.3 * (2 * h[i][j] - h[i - 1][j] - h[i][j - 1]);
    for (int j = 0; j < M; j++) e[0][j] = old[1][j];
    for (int i = 0; i < N; i++) e[i][0] = e[i][M - 1];
    e[N / 2][M / 3] += exp(-0.01 * (t - 30) * (t - 30));
    trace[t] = e[7][9];
  }
  digest("e", e, sizeof e), digest("old", old, sizeof old), digest("trace", trace, sizeof trace);
}
