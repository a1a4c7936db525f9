/* A 19-point pressure solver on flat arrays with macros and C89 declarations. */
// RUN: %{compare} %s -I%{root}/examples --tolerance 1e-4
#include "example.h"

#include <math.h>

#define IX(i, j, k) ((i) + imax * ((j) + jmax * (k)))
#define P(a, b, c) p[IX(i + (a), j + (b), k + (c))]
#define SQR(x) ((x) * (x))

/* The compact fourth-order Laplacian: faces weigh 2, edges 1 and the centre -24. */
float poisson(float *p, float *pn, float *div, int imax, int jmax, int kmax, float h, float eps,
              int itmax, int *done) {
  register int i, j, k;
  int it;
  float faces, edges, res, rms = 0, *tmp;

#pragma stencil reduction(+ : rms)
  for (it = 1; it <= itmax; it++) {
    rms = 0.0;
    for (k = 1; k <= kmax - 2; k++) /* parallel */
      for (j = 1; j <= jmax - 2; j++)
        for (i = 1; i <= imax - 2; i++) {
          faces = P(-1, 0, 0) + P(1, 0, 0) + P(0, -1, 0) + P(0, 1, 0) + P(0, 0, -1) + P(0, 0, 1);
          edges = P(-1, -1, 0) + P(1, -1, 0) + P(-1, 1, 0) + P(1, 1, 0);
          edges += P(-1, 0, -1) + P(1, 0, -1) + P(-1, 0, 1) + P(1, 0, 1);
          edges += P(0, -1, -1) + P(0, 1, -1) + P(0, -1, 1) + P(0, 1, 1);
          res = 2.0 * faces + edges - 24.0 * P(0, 0, 0) - 6.0 * h * h * div[IX(i, j, k)];
          pn[IX(i, j, k)] = P(0, 0, 0) + res / 24.0;
          rms = rms + SQR(res);
        }

    /* No flow through the floor and the lid. */
    for (j = 0; j < jmax; j++) /* parallel */
      for (i = 0; i < imax; i++) {
        pn[IX(i, j, 0)] = pn[IX(i, j, 1)];
        pn[IX(i, j, kmax - 1)] = pn[IX(i, j, kmax - 2)];
      }

    tmp = p;
    p = pn;
    pn = tmp;
    rms = sqrt(rms / ((imax - 2) * (jmax - 2) * (kmax - 2)));
    if (rms < eps)
      break;
  }
  *done = it;
  return rms;
}

int main(int argc, char **argv) {
  int imax = argument(argc, argv, 1, 3, 37), jmax = imax - 14, kmax = imax - 20;
  int n = imax * jmax * kmax, m, done;
  float *p = allocate(n, sizeof(float)), *pn = allocate(n, sizeof(float));
  float *div = allocate(n, sizeof(float)), rms;

  for (m = 0; m < n; m++)
    div[m] = sin(0.7 * m);
  rms = poisson(p, pn, div, imax, jmax, kmax, 0.1, 0.005, 12, &done);
  printf("stopped at iteration %d\n~ %.9g\n", done, rms);
  print_checksum("p", p, n * sizeof(float));
  print_checksum("pn", pn, n * sizeof(float));
  return 0;
}
