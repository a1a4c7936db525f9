/* 2-D FDTD (Ez, Hx, Hy) on one-based float ** tables of staggered sizes, with a table of media and
 * Mur's absorbing edges, all in main. */
// RUN: %{compare} %s -I%{root}/examples
#include "Inputs/one-based.h"

#include <math.h>

#define MEDIA 3

int main(int argc, char *argv[]) {
  int ie, je, ib, jb, i, j, m, n, nmax = 30;
  int **medium;
  float eps[MEDIA] = {1.0, 4.0, 2.2}, sigma[MEDIA] = {0.0, 0.0, 0.05}, ca[MEDIA], cb[MEDIA];
  float s = 0.5, mur = (s - 1.0) / (s + 1.0);
  float **ez, **hx, **hy, **left, **right;

  ie = argument(argc, argv, 1, 20, 38);
  je = ie + 29;
  ib = ie + 1;
  jb = je + 1;
  ez = matrix(ib, jb);
  hx = matrix(ib, je);
  hy = matrix(ie, jb);
  left = matrix(2, jb);
  right = matrix(2, jb);
  medium = allocate(ib + 1, sizeof(int *));
  for (i = 1; i <= ib; i++) {
    medium[i] = allocate(jb + 1, sizeof(int));
    for (j = 1; j <= jb; j++)
      medium[i][j] = i > 8 && i < 14 ? 1 + (j > jb / 2) : 0;
  }
  for (m = 0; m < MEDIA; m++) {
    ca[m] = (1.0 - sigma[m]) / (1.0 + sigma[m]);
    cb[m] = s / eps[m] / (1.0 + sigma[m]);
  }

#pragma stencil
  for (n = 1; n <= nmax; n++) {
    for (i = 2; i <= ie; i++) { /* parallel */
      for (j = 2; j <= je; j++) {
        m = medium[i][j];
        ez[i][j] = ca[m] * ez[i][j] + cb[m] * (hy[i][j] - hy[i - 1][j] + hx[i][j - 1] - hx[i][j]);
      }
    }
    ez[5][jb / 2] += sin(0.4 * n);

    for (j = 2; j <= je; j++) { /* parallel */
      ez[1][j] = left[2][j] + mur * (ez[2][j] - left[1][j]);
      ez[ib][j] = right[2][j] + mur * (ez[ie][j] - right[1][j]);
      left[1][j] = ez[1][j];
      left[2][j] = ez[2][j];
      right[1][j] = ez[ib][j];
      right[2][j] = ez[ie][j];
    }

    for (i = 1; i <= ib; i++) /* parallel */
      for (j = 1; j <= je; j++)
        hx[i][j] = hx[i][j] + s * (ez[i][j] - ez[i][j + 1]);
    for (j = 1; j <= jb; j++) /* parallel */
      for (i = 1; i <= ie; i++)
        hy[i][j] = hy[i][j] + s * (ez[i + 1][j] - ez[i][j]);

    if (n % 10 == 0)
      printf("step %d: ez = %a\n", n, ez[7][jb / 2]);
  }
  printf("counters %d %d %d %d\n", n, i, j, m);
  print_checksum("ez", &ez[1][1], sizeof(float) * ib * jb);
  print_checksum("hx", &hx[1][1], sizeof(float) * ib * je);
  print_checksum("hy", &hy[1][1], sizeof(float) * ie * jb);
  return 0;
}
