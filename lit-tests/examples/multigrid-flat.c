/* A 3-D multigrid V-cycle with damped Jacobi smoothing. One work array holds every field of every
 * level, found through a table of offsets, and the whole cycle is one routine. */
// RUN: %{compare} %s -I%{root}/examples
#include "example.h"

#include <math.h>

#define MAXLEV 10
#define I3(i, j, k, n) (((k) * (n) + (j)) * (n) + (i))
#define NEIGHBOURS(a, m, n)                                                                        \
  (a[m - 1] + a[m + 1] + a[m - n] + a[m + n] + a[m - n * n] + a[m + n * n])

static int size[MAXLEV], iu[MAXLEV], ib[MAXLEV], ir[MAXLEV];

/* The right-hand sides carry the factor h squared. */
static void resid(double *r, double *u, double *b, int n) {
  int i, j, k, m;

  for (k = 1; k < n - 1; k++) /* parallel */
    for (j = 1; j < n - 1; j++)
      for (i = 1; i < n - 1; i++) {
        m = I3(i, j, k, n);
        r[m] = b[m] + NEIGHBOURS(u, m, n) - 6.0 * u[m];
      }
}

static void update(double *u, double *r, int n) {
  int m;

  for (m = 0; m < n * n * n; m++) /* parallel */
    u[m] += r[m] / 7.0;
}

void vcycle(double *w, int nlev, int nu) {
  int l, s, i, j, k, m, n, nc, i0, j0, k0, i1, j1, k1;
  double *r, *e;

#pragma stencil
  {
    for (l = 0; l < nlev; l++) {
      n = size[l];
      r = w + ir[l];
      for (s = 0; s < nu; s++) {
        resid(r, w + iu[l], w + ib[l], n);
        update(w + iu[l], r, n);
      }
      if (l == nlev - 1)
        break;
      resid(r, w + iu[l], w + ib[l], n);
      nc = size[l + 1];
      for (k = 1; k < nc - 1; k++) /* parallel */
        for (j = 1; j < nc - 1; j++)
          for (i = 1; i < nc - 1; i++) {
            m = I3(2 * i, 2 * j, 2 * k, n);
            w[ib[l + 1] + I3(i, j, k, nc)] = 2.0 * r[m] + NEIGHBOURS(r, m, n) / 3.0;
            w[iu[l + 1] + I3(i, j, k, nc)] = 0.0;
          }
    }

    for (l = nlev - 2; l >= 0; l--) {
      n = size[l];
      nc = size[l + 1];
      e = w + iu[l + 1];
      for (k = 1; k < n - 1; k++) { /* parallel */
        k0 = k / 2;
        k1 = (k + 1) / 2;
        for (j = 1; j < n - 1; j++) {
          j0 = j / 2;
          j1 = (j + 1) / 2;
          for (i = 1; i < n - 1; i++) {
            i0 = i / 2;
            i1 = (i + 1) / 2;
            w[iu[l] + I3(i, j, k, n)] +=
                0.125 * (e[I3(i0, j0, k0, nc)] + e[I3(i1, j0, k0, nc)] + e[I3(i0, j1, k0, nc)] +
                         e[I3(i1, j1, k0, nc)] + e[I3(i0, j0, k1, nc)] + e[I3(i1, j0, k1, nc)] +
                         e[I3(i0, j1, k1, nc)] + e[I3(i1, j1, k1, nc)]);
          }
        }
      }
      for (s = 0; s < nu; s++) {
        resid(w + ir[l], w + iu[l], w + ib[l], n);
        update(w + iu[l], w + ir[l], n);
      }
    }
  }
}

int main(int argc, char **argv) {
  int nlev = argument(argc, argv, 1, 1, 5), l, m, n, cycle, total = 0;
  double *w, worst;

  for (l = 0; l < nlev; l++) {
    n = size[l] = (1 << (nlev - l)) + 1;
    iu[l] = total;
    ib[l] = iu[l] + n * n * n;
    ir[l] = ib[l] + n * n * n;
    total = ir[l] + n * n * n;
  }
  w = allocate(total, sizeof(double));
  n = size[0];
  for (m = 0; m < n * n * n; m++)
    w[ib[0] + m] = 1.0 + sin(0.3 * m);

  for (cycle = 1; cycle <= 3; cycle++) {
    vcycle(w, nlev, 2);
    worst = 0.0;
    for (m = 0; m < n * n * n; m++)
      worst = fmax(worst, fabs(w[ir[0] + m]));
    printf("cycle %d: residual %.17g\n", cycle, worst);
  }
  print_checksum("w", w, total * sizeof(double));
  return 0;
}
