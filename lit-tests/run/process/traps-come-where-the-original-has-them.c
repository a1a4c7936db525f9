// With a trap unmasked, a guarded operation does not trap, be it at a point or invariant, and an
// unguarded one traps at its own point.
// UNSUPPORTED: aarch64
// RUN: %{compare} %s -O0 -D_GNU_SOURCE
// RUN: %{compare} %s -D_GNU_SOURCE -DOPTIMISED
#include "../Inputs/case.h"
#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
static sigjmp_buf trapped;
static void on_trap(int number) { siglongjmp(trapped, number); }
KERNEL void velocity(int n, double *u, const double *momentum, const double *depth) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: trap is unmasked */
    if (depth[i] > 0) u[i] = momentum[i] / depth[i];
}
KERNEL void celerity(int n, double *c, const double *depth) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: trap is unmasked */
    if (depth[i] >= 0) c[i] = sqrt(depth[i]);
}
KERNEL void scale(int n, double *u, double length) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: trap is unmasked */
    if (u[i] > 99) u[i] *= 1 / length;
}
KERNEL void invert(int n, double *u, const double *depth) {
#pragma stencil
  for (int i = 0; i < n; i++) u[i] = 1 / depth[i]; /* serial: trap is unmasked */
}
KERNEL void distance(int n, double *u, const double *depth) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* serial: trap is unmasked */
    double d = depth[i];
    u[i] = d < 0 ? -d : d;
  }
}
int main(void) {
  int n = opaque(1 << 18);
  double *u = doubles(n), *c = doubles(n), *momentum = doubles(n), *depth = doubles(n);
  for (int i = 0; i < n; i++) depth[i] = i % 5 - 1;
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  AFTER(velocity(n, u, momentum, depth), u, n);
  AFTER(celerity(n, c, depth), c, n);
  AFTER(scale(n, u, 1), u, n);
#ifndef OPTIMISED // or clang itself divides before the loop
  AFTER(scale(n, u, opaque(0)), u, n);
  depth[9] = NAN; // which a branch compares quietly
  distance(n, u, depth);
  depth[9] = u[9] = 1;
#endif
#ifdef OPTIMISED
  distance(n, u, depth);
#endif
  signal(SIGFPE, on_trap);
  momentum[n / 3 * 2] = 0;
  if (!sigsetjmp(trapped, 1)) invert(n, u, momentum), puts("no trap");
  DIGEST(u, n);
}
