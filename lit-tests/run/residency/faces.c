// The host exchanges faces of 4,608 bytes at each of 20 steps; the two grids have 221,184.
// RUN: %{compare} %s --targets spirv
// RUN: %{crosses} 175000 250000
#include "../Inputs/case.h"
enum { N = 24 };
double u[N][N][N], v[N][N][N];
KERNEL void exchange(void) {
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) u[i][j][0] = u[i][j][N - 2];
}
void (*volatile hidden)(void) = exchange;
int main(void) {
  memcpy(u, doubles(N * N * N), sizeof u);
#pragma stencil data(u[0 : N], v[0 : N])
  for (int t = 0; t < 20; t++) {
    for (int i = 1; i < N - 1; i++) /* parallel */
      for (int j = 1; j < N - 1; j++)
        for (int k = 1; k < N - 1; k++) v[i][j][k] = (u[i - 1][j][k] + u[i][j + 1][k] + u[i][j][k - 1]) / 3;
    for (int i = 1; i < N - 1; i++) /* parallel */
      for (int j = 1; j < N - 1; j++)
        for (int k = 1; k < N - 1; k++) u[i][j][k] = v[i][j][k];
#pragma stencil host(u[0 : N][0 : N][0 : 1])
#pragma stencil host(read : u[0 : N][0 : N][N - 2 : 1])
    hidden();
  }
  digest("u", u, sizeof u), digest("v", v, sizeof v);
}
