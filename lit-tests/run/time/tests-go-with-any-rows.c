// Rows run ahead of the queue, and behind each other, wherever their subscripts put them.
// RUN: %{compare} %s --targets none
#include "../Inputs/case.h"

enum { N = 600, M = 24 };
#define LOOP(first, above, below)                                                                  \
  int step = 0;                                                                                    \
  _Pragma("stencil") while (++step < 200) {                                                        \
    double worst = 0;                                                                              \
    for (int i = first; i < N - first; i++)                                                        \
      for (int j = 1; j < M - 1; j++) {                                                            \
        b[i][j] = (a[i][j] + a[above][j] + a[below][j] + a[i][j - 1] + a[i][j + 1]) / 5;           \
        worst = fmax(worst, fabs(b[i][j] - a[i][j]));                                              \
      }                                                                                            \
    __typeof__(a) c = a;                                                                           \
    a = b, b = c;                                                                                  \
    if (worst < 0.02) break;                                                                       \
  }                                                                                                \
  return step

KERNEL int even(double **a, double **b) { LOOP(1, i - 1, i + 1); } /* tiled */
KERNEL int uneven(double **a, double **b) { LOOP(1, i - 1, i + 1); } /* tiled */
KERNEL int reversed(double **a, double **b) { LOOP(1, i - 1, i + 1); } /* threads */
KERNEL int clamped(double a[][M], double b[][M]) { LOOP(0, i ? i - 1 : 0, i < N - 1 ? i + 1 : i); } /* tiled */
KERNEL int wrapped(double a[][M], double b[][M]) { LOOP(0, (i + N - 1) % N, (i + 1) % N); } /* tiled */

KERNEL void in_place(double **p) {
#pragma stencil
  for (int t = 0; t < 60; t++)
    for (int i = 1; i < N - 1; i++) /* tiled threads */
      for (int j = 1; j < M - 1; j++)
        p[i][j] = (p[i - 1][j] + p[i + 1][j] + p[i][j - 1] + p[i][j + 1]) / 4;
}

enum { ROOM = (N + 9) * M };
static double grids[2][ROOM], *rows[2][N];

// There is a gap after each `run` rows.
static void start(int hot, int run, int direction) {
  for (int k = 0; k < 2; k++)
    for (int i = 0; i < N; i++) {
      double *row = rows[k][direction > 0 ? i : N - 1 - i] = grids[k] + i * M + i / run * 6;
      for (int j = 0; j < M; j++)
        row[j] = abs(i - hot) < 4 ? (i + j) % 7 : j % 3 * 0.001;
    }
}

static void finish(int steps) {
  printf("%d steps\n", steps);
  DIGEST(grids[0], ROOM), DIGEST(grids[1], ROOM);
}

int main(void) {
  static const int hot[] = {N / 2, 70, N - 90};
  for (int k = 0; k < 3; k++) {
    start(hot[k], N, 1), finish(even(rows[0], rows[1]));
    start(hot[k], 100, 1), finish(uneven(rows[0], rows[1]));
    start(hot[k], N, -1), finish(reversed(rows[0], rows[1]));
    start(hot[k], N, 1), finish(clamped((void *)grids[0], (void *)grids[1]));
    start(hot[k], N, 1), finish(wrapped((void *)grids[0], (void *)grids[1]));
    start(hot[k], 100, 1), in_place(rows[0]), finish(0);
  }
}
