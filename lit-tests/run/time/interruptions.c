// Work that cannot wait, or that needs what a waiting launch writes, sees current data.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
enum { N = 64, SIZE = N * N };
struct control { int rows; double weight; } control = {N, 0.5};
int table[SIZE], counts[8];

static void sweep(double *to, const double *from) {
  for (int i = 1; i < control.rows - 1; i++) /* parallel */
    for (int j = 1; j < N; j++) to[i * N + j] = control.weight * (from[(i - 1) * N + j] + from[(i + 1) * N + j - 1]);
}
static void shift(int count, double *to, const double *from) {
  for (int i = 0; i < count; i++) to[i] = 0.5 * (to[i] + from[i]); /* serial: . */
}
KERNEL double mixed(double *u, double *v, double **rows, int zero) {
  double top = 0;
#pragma stencil
  for (int t = 0; t < 30; t++) {
    sweep(v, u), sweep(u, v);
    switch (t % 15) {
    case 0:
      for (int i = 1; i < SIZE; i++) u[i] = 0.9 * u[i] + 0.1 * u[i - 1];
      break;
    case 1: shift(SIZE - 1, u + 1, u); break;
    case 2:
#pragma stencil if(zero)
      for (int i = 0; i < SIZE; i++) u[i] += 0.1 * v[i]; /* serial: if clause */
      break;
    case 3:
      for (int i = 0; i < N; i++) {
        u[i * N] += v[i * N + 5];
        for (int j = 0; j < zero; j++) u[i * N + j] = 0;
      }
      break;
    case 4:
      for (int i = 1; i < N; i++) /* threads */
        for (int j = 1; j < N; j++) u[i * N + j] = (u[(i - 1) * N + j] + u[i * N + j - 1] + u[i * N + j]) / 3;
      break;
    case 5:
      for (int i = 0; i < SIZE; i++) counts[(int)(u[i] * 1000) & 7]++; /* threads */
      break;
    case 6:
      for (int i = 0; i < SIZE; i++) top = u[i] > top ? u[i] : top; /* parallel */
      break;
    case 7:
      for (int i = 0; i < SIZE; i++) table[i] = (int)(fabs(u[i]) * 1e6) % SIZE; /* parallel */
      for (int i = 0; i < SIZE; i++) u[i] = v[table[i]]; /* threads */
      break;
    case 8:
      for (int i = 0; i < N; i++) rows[i] = v + (i + (int)(fabs(u[i * N + 3]) * 1e4)) % N * N; /* threads */
      for (int i = 0; i < N; i++) /* threads */
        for (int j = 0; j < N; j++) u[i * N + j] = rows[i][j];
      break;
    case 9: control.rows = N - ((int)(u[700] * 1e5) & 7); break;
    case 10: control.weight = 0.49 + u[900] / 1000; break;
    case 11: memmove(u + 3, u, (SIZE - 3) * sizeof *u); break;
    case 12:
      for (int i = 0; i < N; i++) /* parallel */
        for (int j = 0; j < N; j++) u[i * N + j] = v[j * N + i];
      break;
    case 13:
      signgam = 0;
      u[9] = lgamma(-u[8] / 8), counts[0] += signgam;
      break;
    default: {
      double was = u[300];
      u[300] = u[3000], u[3000] = was;
    }
    }
  }
  return top;
}
KERNEL void thousands_of_steps(int n, unsigned *a, unsigned *b) {
#pragma stencil
  for (int t = 0; t < 2500; t++) {
    for (int i = 1; i < n - 1; i++) b[i] = a[i - 1] * 3 + a[i + 1]; /* tiled threads */
    unsigned *was = a;
    a = b, b = was;
    a[t] += t;
  }
}
static void cycle(int n, double u[n][n]) {
  int half = n / 2;
  double coarse[half][half];
  for (int i = 0; i < half; i++) /* parallel */
    for (int j = 0; j < half; j++) coarse[i][j] = u[2 * i][2 * j] - u[2 * i + 1][2 * j + 1];
  if (half > 8) cycle(half, coarse);
  for (int i = 0; i < n; i++) /* threads */
    for (int j = 0; j < n; j++) u[i][j] += 0.1 * coarse[i / 2][j / 2];
}
KERNEL void multigrid(int n, double *u, double *v) {
#pragma stencil
  for (int t = 0; t < 4; t++) sweep(v, u), sweep(u, v), cycle(n, (void *)u);
}
int main(void) {
  double *u = doubles(SIZE), *v = doubles(SIZE);
  AFTER(SHOW(mixed(u, v, rows_of(v, N, N), opaque(0))), u, SIZE), DIGEST(v, SIZE), DIGEST(counts, 8);
  AFTER(multigrid(opaque(N), u, v), u, SIZE);
  unsigned *a = (unsigned *)ints(3000), *b = (unsigned *)ints(3000);
  AFTER(thousands_of_steps(opaque(3000), a, b), a, 3000);
}
