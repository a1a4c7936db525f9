/* A 19-point pressure solver on one-based float *** tables, which stops on the largest residual. */
// RUN: %{compare} %s -I%{root}/examples
#include "Inputs/one-based.h"

#include <math.h>

int NX, NY, NZ;
float RELAX = 0.9;

/* mob is the mobility; the dip of the layers gives the cross terms cxy, cyz and cxz. */
float sweep(float ***p, float ***pold, float ***q, float ***mob, float cxy, float cyz, float cxz) {
  int i, j, k;
  float ae, aw, an, as, at, ab, ap, cross, r, rmax;

  rmax = 0.0;
#pragma stencil
  {
    for (i = 1; i <= NX; i++) /* parallel */
      for (j = 1; j <= NY; j++)
        for (k = 1; k <= NZ; k++)
          pold[i][j][k] = p[i][j][k];

    for (i = 2; i < NX; i++) { /* parallel */
      for (j = 2; j < NY; j++) {
        for (k = 2; k < NZ; k++) {
          if (mob[i][j][k] == 0.0)
            continue;
          ae = 0.5 * (mob[i][j][k] + mob[i + 1][j][k]);
          aw = 0.5 * (mob[i][j][k] + mob[i - 1][j][k]);
          an = 0.5 * (mob[i][j][k] + mob[i][j + 1][k]);
          as = 0.5 * (mob[i][j][k] + mob[i][j - 1][k]);
          at = 0.5 * (mob[i][j][k] + mob[i][j][k + 1]);
          ab = 0.5 * (mob[i][j][k] + mob[i][j][k - 1]);
          ap = ae + aw + an + as + at + ab;
          cross = cxy * (pold[i + 1][j + 1][k] - pold[i + 1][j - 1][k] - pold[i - 1][j + 1][k] +
                         pold[i - 1][j - 1][k]);
          cross += cyz * (pold[i][j + 1][k + 1] - pold[i][j + 1][k - 1] - pold[i][j - 1][k + 1] +
                          pold[i][j - 1][k - 1]);
          cross += cxz * (pold[i + 1][j][k + 1] - pold[i + 1][j][k - 1] - pold[i - 1][j][k + 1] +
                          pold[i - 1][j][k - 1]);
          r = ae * pold[i + 1][j][k] + aw * pold[i - 1][j][k] + an * pold[i][j + 1][k] +
              as * pold[i][j - 1][k] + at * pold[i][j][k + 1] + ab * pold[i][j][k - 1] +
              mob[i][j][k] * cross - ap * pold[i][j][k] + q[i][j][k];
          p[i][j][k] += RELAX * r / ap;
          if (fabs(r) > rmax)
            rmax = fabs(r);
        }
      }
    }
  }
  return rmax;
}

int main(int argc, char **argv) {
  float ***p, ***pold, ***q, ***mob, rmax;
  int i, j, k, iter = 0;

  NX = argument(argc, argv, 1, 8, 15);
  NY = NX + 4;
  NZ = NX + 20;
  p = tensor(NX, NY, NZ);
  pold = tensor(NX, NY, NZ);
  q = tensor(NX, NY, NZ);
  mob = tensor(NX, NY, NZ);
  for (i = 1; i <= NX; i++)
    for (j = 1; j <= NY; j++)
      for (k = 1; k <= NZ; k++) {
        mob[i][j][k] = (i + 2 * j + 3 * k) % 17 ? 1.0 + 0.5 * sin(0.4 * k + i) : 0.0;
        p[i][j][k] = 0.01 * k;
      }
  q[4][5][6] = 1.0;
  q[NX - 3][NY - 3][NZ - 3] = -1.0;

  do {
    rmax = sweep(p, pold, q, mob, 0.05, 0.02, 0.03);
    printf("%3d %a\n", ++iter, rmax);
  } while (rmax > 0.05 && iter < 10);
  print_checksum("p", &p[1][1][1], sizeof(float) * NX * NY * NZ);
  return 0;
}
