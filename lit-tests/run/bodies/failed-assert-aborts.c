// A failed assert in a nest ends the process before the code after the region.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <assert.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double at(const double *a, int n, int i) {
  assert(i >= 0 && i < n);
  return a[i];
}
KERNEL void on_data(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    assert(a[i] > 0);
    b[i] = sqrt(a[i]);
  }
}
KERNEL void on_a_subscript(int n, int shift, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = at(a, n, i + shift); /* parallel */
}
KERNEL void on_a_table(int n, double *b, const double *a, const int *from) {
#pragma stencil
  for (int i = 0; i < n; i++) b[i] = at(a, n, from[i]); /* parallel */
}
KERNEL void on_a_pointer(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    assert(a != NULL);
    b[i] += a[i];
  }
}
KERNEL void in_a_wavefront(int n, double u[n][n]) {
#pragma stencil
  for (int i = 1; i < n; i++) /* threads */
    for (int j = 1; j < n; j++) {
      assert(u[i][j] > 0);
      u[i][j] = (u[i - 1][j] + u[i][j - 1]) / 2;
    }
}
static void spoil(int k, int side, double *b, double *a, int *from) {
  int n = side * side;
  if (k >= 0) a[n / 2 + 7] = -1, from[n / 3] = 1 << 28;
  if (k < 0 || k == 0) on_data(n, b, a);
  if (k < 0 || k == 1) on_a_subscript(n, k > 0 ? 600 : 0, b, a);
  if (k < 0 || k == 2) on_a_table(n, b, a, from);
  if (k < 0 || k == 3) on_a_pointer(n, b, k < 0 ? a : NULL);
  if (k < 0 || k == 4) in_a_wavefront(side, (void *)a);
}
int main(void) {
  int side = opaque(128), n = side * side, status, *from = indices(n, n);
  double *a = doubles(n), *b = doubles(n);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  // The children come first, because one that is forked after a launch keeps off the GPU.
  for (int k = 0; k < 5; k++) {
    if (fork() == 0) spoil(k, side, b, a, from), _exit(0);
    wait(&status);
    printf("%d: signal %d\n", k, WTERMSIG(status)), fflush(stdout);
  }
  AFTER(spoil(-1, side, b, a, from), b, n);
}
