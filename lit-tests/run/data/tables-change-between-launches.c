// A launch that repeats notices any change to its row tables, and tables that have been freed.
// RUN: %{compare} %s
#include "../Inputs/case.h"
enum { N = 12, REPEATS = 4 };
#define SWEEP                                                                                      \
  for (int j = 0; j < n; j++)                                                                      \
    for (int k = 1; k < n; k++) out[i][j][k] = 0.5 * (in[i][j][k - 1] + out[i][j][k]);
KERNEL void changed(int n, double ***out, double ***in) {
#pragma stencil
  for (int i = 0; i < n; i++) SWEEP /* serial: overlap */
}
KERNEL void moved(int n, double ***out, double ***in) {
#pragma stencil
  for (int i = 0; i < n; i++) SWEEP /* parallel */
}
KERNEL void some(int n, const char *is_live, double ***out, double ***in) {
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    if (is_live[i]) SWEEP
}
struct row { double *values; int length; };
KERNEL void ragged(int n, const struct row *rows) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: overlap */
    for (int j = 0; j < rows[i].length; j++) rows[i].values[j] = 0.5 * rows[i].values[j] + i;
}
// The table is rewritten by a launch that may still be waiting.
KERNEL void rewired(int n, int m, double **out, double **in, double **first, double **later) {
#pragma stencil
  for (int t = 0; t < 8; t++) {
    double **from = t < 6 ? first : later;
    for (int i = 0; i < n; i++) in[i] = from[i];
    for (int i = 0; i < n; i++) /* serial: overlap */
      for (int j = 0; j < m; j++) out[i][j] = 0.5 * (in[i][j] + out[i][j]) + t;
  }
}
static double **scattered(double *block, int n, int side) {
  double **rows = allocate(n * sizeof *rows);
  for (int j = 0; j < n; j++) rows[j] = block + (2 * j + side) * (N + 2) + j % 3;
  return rows;
}
static void drop(void *table) { munmap((void *)((uintptr_t)table & -4096), 4096); }
#define REPEAT(call) for (int repeat = 0; repeat < REPEATS; repeat++) call; DIGEST(block, size)
int main(void) {
  int n = opaque(N), plane = 2 * N * (N + 2), size = N * plane, many = opaque(3000);
  double *block = doubles(size), **out[N], **in[N];
  for (int i = 0; i < N; i++)
    out[i] = scattered(block + i * plane, N, 0), in[i] = scattered(block + i * plane, N, 1);
  for (int at = 0; at < N * N; at += 13) {
    REPEAT(changed(n, out, in));
    double **entry = &in[at / N][at % N], *saved = *entry;
    *entry = out[at / N][at % N];
    REPEAT(changed(n, out, in));
    *entry = saved;
  }
  REPEAT(moved(n, out, in));
  double **old = in[5];
  in[5] = scattered(block + 5 * plane, N, 1);
  drop(old);
  REPEAT(moved(n, out, in));
  char is_live[N];
  memset(is_live, 1, N);
  REPEAT(some(n, is_live, out, in));
  is_live[7] = 0;
  drop(in[7]);
  REPEAT(some(n, is_live, out, in));

  block = doubles(size = 2 * many * (N + 2));
  struct row *rows = allocate(8 * many * sizeof *rows);
  for (int i = 0; i < 8 * many; i++) rows[i] = (struct row){block + 3 * i + i % 2, 2};
  REPEAT(ragged(8 * many, rows));
  rows[8 * many - 3].length = 3;
  REPEAT(ragged(8 * many, rows));
  double **a = scattered(block, many, 0), **b = scattered(block, many, 1), **c = scattered(block, many, 1);
  c[many - 1] = a[many - 2];
  AFTER(rewired(many, n, a, scattered(block, many, 1), b, c), block, size);
}
