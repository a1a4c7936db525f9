/* The right-hand side of a flow solver: five fields for each point, in padded global arrays. */
#include "../speed.h"
enum { MOST = 97 };
static double u[MOST][MOST][MOST][5], rhs[MOST][MOST][MOST][5], speed[MOST][MOST][MOST], square[MOST][MOST][MOST];
static int points[3];
static double tx, dx[5], damping;
KERNEL void right_side(void) {
  int i, j, k, m;
  double inverse, ahead, behind;
#pragma stencil
  {
#pragma omp parallel for private(i, j, inverse)
    for (k = 0; k <= points[2] - 1; k++)
      for (j = 0; j <= points[1] - 1; j++)
        for (i = 0; i <= points[0] - 1; i++) {
          inverse = 1.0 / u[k][j][i][0];
          speed[k][j][i] = u[k][j][i][1] * inverse;
          square[k][j][i] = 0.5 * (u[k][j][i][1] * u[k][j][i][1] + u[k][j][i][2] * u[k][j][i][2] + u[k][j][i][3] * u[k][j][i][3]) * inverse;
        }
#pragma omp parallel for private(i, j, m, ahead, behind)
    for (k = 1; k <= points[2] - 2; k++)
      for (j = 1; j <= points[1] - 2; j++) {
        for (i = 1; i <= points[0] - 2; i++) {
          ahead = speed[k][j][i + 1], behind = speed[k][j][i - 1];
          for (m = 0; m < 5; m++)
            rhs[k][j][i][m] += dx[m] * (u[k][j][i + 1][m] - 2.0 * u[k][j][i][m] + u[k][j][i - 1][m]) - tx * (u[k][j][i + 1][m] * ahead - u[k][j][i - 1][m] * behind);
          rhs[k][j][i][1] -= tx * 0.4 * (u[k][j][i + 1][4] - square[k][j][i + 1] - u[k][j][i - 1][4] + square[k][j][i - 1]);
        }
        i = 1;
        for (m = 0; m < 5; m++) rhs[k][j][i][m] -= damping * (5.0 * u[k][j][i][m] - 4.0 * u[k][j][i + 1][m] + u[k][j][i + 2][m]);
        for (i = 2; i <= points[0] - 3; i++)
          for (m = 0; m < 5; m++)
            rhs[k][j][i][m] -= damping * (u[k][j][i - 2][m] - 4.0 * u[k][j][i - 1][m] + 6.0 * u[k][j][i][m] - 4.0 * u[k][j][i + 1][m] + u[k][j][i + 2][m]);
      }
  }
}
int main(void) {
  int n = scaled(40, 3) < MOST ? scaled(40, 3) : MOST;
  points[0] = points[1] = points[2] = n, tx = 0.1, damping = 0.01;
  for (int m = 0; m < 5; m++) dx[m] = noise(m);
  for (int p = 0; p < 5 * n * n * n; p++) u[p / 5 / n / n][p / 5 / n % n][p / 5 % n][p % 5] = noise(p), rhs[p / 5 / n / n][p / 5 / n % n][p / 5 % n][p % 5] = 0;
  TIME(60, right_side(), rhs[n / 2], MOST);
}
