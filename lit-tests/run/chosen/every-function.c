// RUN: %{compare} %s --functions '*' --targets none
// The regions are marked in IR, so each way out of one must end it.
#include <assert.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 96 };
static double *u, *v;
static jmp_buf escape;

static void show(const char *name) {
  double sum = 0;
  for (int i = 0; i < N * N; i++)
    sum = 0.5 * sum + u[i] - v[i];
  printf("%s %a %a %a\n", name, sum, u[N * N / 2 + 9], v[N * N / 2 + 9]);
}

static void step(int n, double *to, const double *from) {
  for (int i = 1; i < n - 1; i++) /* tiled */
    for (int j = 1; j < n - 1; j++) {
      assert(i * n + j < N * N);
      to[i * n + j] = 0.3 * (from[(i - 1) * n + j] + from[(i + 1) * n + j] + from[i * n + j + 1]);
    }
}

static int leave(int n, int way) {
  for (int i = 1; i < n; i++)
    u[i] += u[i - 1];
  for (int t = 0; t < 30; t++) {
    double *old = u;
    step(n, v, u);
    u = v, v = old;
    if (t < 20)
      continue;
    if (way == 0)
      break;
    if (way == 1)
      return t;
    if (way == 2)
      goto out;
    if (way == 3)
      longjmp(escape, 1);
  }
  u[N * N / 2 + 9] += 1;
out:
  return (int)u[N * N / 2 + 9];
}

#define SCALE(n, a)                                                                                \
  for (int k = 0; puts("scaling"), k < 2; k++)                                                     \
    for (int i = 0; i < n; i++)                                                                    \
  a[i] *= 1.5

int main(int argc, char **argv) {
  int n = N - 1 + argc;
  u = calloc(N * N, sizeof *u), v = calloc(N * N, sizeof *v);
  for (int i = 0; i < n * n; i++) /* parallel */
    u[i] = i * i % 37;
  SCALE(n * n, u); /* parallel */
  for (volatile int way = 0; way < 5; way++) {
    if (!setjmp(escape))
      printf("%d\n", leave(n, way));
    show("left");
  }
}
