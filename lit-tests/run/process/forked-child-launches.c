// A child of a process that has already launched can launch too.
// qemu 7.2 fails when such a child starts a thread.
// UNSUPPORTED: aarch64
// RUN: %{compare} %s --targets spirv
#include "../Inputs/case.h"
#include <sys/wait.h>
#include <unistd.h>
KERNEL void diff(int n, double *b, const double *a) {
#pragma stencil
  for (int i = 1; i < n; i++) b[i] = a[i] - a[i - 1]; /* parallel */
}
int main(void) {
  int n = opaque(400000), status;
  double *a = doubles(n), *b = doubles(n);
  diff(n, b, a);
  if (fork() == 0) {
    diff(n, a, b), DIGEST(a, n), fflush(stdout);
    _exit(0);
  }
  wait(&status);
  diff(n, a, b), DIGEST(a, n), printf("%d\n", status);
}
