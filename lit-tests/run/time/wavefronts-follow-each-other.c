// Threads take the sweeps of Gauss-Seidel by turns, a few rows apart.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"

enum { N = 150, M = 61, STEPS = 60 };
#define RELAX(p) p[i][j] = (p[i - 1][j] + p[i + 1][j] + p[i][j - 1] + p[i][j + 1] + p[i - 1][j + 1]) / 5
#define EACH for (int i = 1; i < N - 1; i++) for (int j = 1; j < M - 1; j++)

KERNEL void with_walls(double p[N][M], double q[N][M], double *trace) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    EACH RELAX(p); /* tiled threads */
    for (int i = 0; i < N; i++) p[i][0] = p[i][1], p[i][M - 1] = p[i][M - 2];
    for (int j = 0; j < M; j++) p[0][j] = p[1][j];
    for (int j = 0; j < M; j++) p[N - 1][j] = p[N - 2][j];
    p[N / 3][9] += 0.01 * t;
    trace[t] = p[5][5];
    EACH q[i][j] += p[i + 1][j] - p[i - 1][j];
  }
}

KERNEL double with_a_residual(double **p) {
  double sum = 0;
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    sum = 0;
    EACH { double old = p[i][j]; sum += fabs((RELAX(p)) - old); } /* tiled threads */
    if (t == 30) printf("%a\n", sum);
  }
  return sum;
}

// The first row needs the last, so no step can start early.
KERNEL void periodic(double p[N][M]) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    EACH RELAX(p); /* threads */
    memcpy(p[0], p[N - 2], sizeof *p);
  }
}

KERNEL void there_and_back(double p[N][M]) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    EACH RELAX(p); /* threads */
    for (int i = N - 2; i > 0; i--) for (int j = M - 2; j > 0; j--) RELAX(p); /* threads */
  }
}

int main(void) {
  double *p = doubles(N * M), *q = doubles(N * M), *trace = doubles(STEPS);
  AFTER(with_walls((void *)p, (void *)q, trace), p, N * M);
  DIGEST(q, N * M), DIGEST(trace, STEPS);
  SHOW(with_a_residual(rows_of(q, N, M)));
  AFTER(periodic((void *)q), q, N * M);
  AFTER(there_and_back((void *)p), p, N * M);
}
