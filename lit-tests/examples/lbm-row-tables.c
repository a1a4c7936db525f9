/* A D2Q9 lid-driven cavity on one-based tables f[i][j][k], with tables of the lattice's
 * directions and a routine for each stage. */
// RUN: %{compare} %s -I%{root}/examples
#include "Inputs/one-based.h"

int n, m;
int cx[10] = {0, 0, 1, 0, -1, 0, 1, -1, -1, 1};
int cy[10] = {0, 0, 0, 1, 0, -1, 1, 1, -1, -1};
float w[10] = {0, 4. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 9, 1. / 36, 1. / 36, 1. / 36, 1. / 36};

void collide(float ***f, float ***fpost, float **rho, float **u, float **v, float tau) {
  int i, j, k;
  float t1, t2, feq;

  for (i = 1; i <= n; i++) /* parallel */
    for (j = 1; j <= m; j++) {
      t1 = u[i][j] * u[i][j] + v[i][j] * v[i][j];
      for (k = 1; k <= 9; k++) {
        t2 = u[i][j] * cx[k] + v[i][j] * cy[k];
        feq = rho[i][j] * w[k] * (1.0 + 3.0 * t2 + 4.5 * t2 * t2 - 1.5 * t1);
        fpost[i][j][k] = f[i][j][k] - (f[i][j][k] - feq) / tau;
      }
    }
}

void stream(float ***f, float ***fpost) {
  int i, j, k, id, jd;

  for (i = 1; i <= n; i++) /* parallel */
    for (j = 1; j <= m; j++)
      for (k = 1; k <= 9; k++) {
        id = i - cx[k];
        jd = j - cy[k];
        if (id >= 1 && id <= n && jd >= 1 && jd <= m)
          f[i][j][k] = fpost[id][jd][k];
      }
}

void walls(float ***f, float ***fpost, float **rho, float ulid) {
  int i, j;

  for (j = 1; j <= m; j++) { /* parallel */
    f[1][j][2] = fpost[1][j][4];
    f[1][j][6] = fpost[1][j][8];
    f[1][j][9] = fpost[1][j][7];
    f[n][j][4] = fpost[n][j][2];
    f[n][j][7] = fpost[n][j][9];
    f[n][j][8] = fpost[n][j][6];
  }
  for (i = 1; i <= n; i++) { /* parallel */
    f[i][1][3] = fpost[i][1][5];
    f[i][1][6] = fpost[i][1][8];
    f[i][1][7] = fpost[i][1][9];
    f[i][m][5] = fpost[i][m][3];
    f[i][m][8] = fpost[i][m][6] - rho[i][m] * ulid / 6;
    f[i][m][9] = fpost[i][m][7] + rho[i][m] * ulid / 6;
  }
}

void moments(float ***f, float **rho, float **u, float **v) {
  int i, j, k;
  float usum, vsum;

  for (i = 1; i <= n; i++) /* parallel */
    for (j = 1; j <= m; j++) {
      rho[i][j] = usum = vsum = 0.0;
      for (k = 1; k <= 9; k++) {
        rho[i][j] += f[i][j][k];
        usum += f[i][j][k] * cx[k];
        vsum += f[i][j][k] * cy[k];
      }
      u[i][j] = usum / rho[i][j];
      v[i][j] = vsum / rho[i][j];
    }
}

int main(int argc, char **argv) {
  float ***f, ***fpost, **rho, **u, **v;
  int i, j, k, step;

  n = argument(argc, argv, 1, 3, 35);
  m = n + 6;
  f = tensor(n, m, 9);
  fpost = tensor(n, m, 9);
  rho = matrix(n, m);
  u = matrix(n, m);
  v = matrix(n, m);
  for (i = 1; i <= n; i++)
    for (j = 1; j <= m; j++) {
      rho[i][j] = 1.0;
      for (k = 1; k <= 9; k++)
        f[i][j][k] = w[k];
    }

#pragma stencil
  for (step = 1; step <= 40; step++) {
    collide(f, fpost, rho, u, v, 0.8);
    stream(f, fpost);
    walls(f, fpost, rho, 0.1);
    moments(f, rho, u, v);
    if (step % 10 == 0)
      printf("%d: u below the lid %a\n", step, u[n / 2][m - 1]);
  }
  print_checksum("f", &f[1][1][1], sizeof(float) * n * m * 9);
  print_checksum("v", &v[1][1], sizeof(float) * n * m);
  return 0;
}
