// However control leaves a time loop, or the file, the grid is current.
// RUN: %{compare} %s --targets spirv -pthread
// RUN: %{compare} %s --targets none -pthread -O0 -g
#include "../Inputs/case.h"
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
enum { N = 4000 };
static double *u, *v;
static jmp_buf out;
static atomic_int turn;

static void sweep(double *restrict to, const double *restrict from) {
  for (int i = 1; i < N - 1; i++) to[i] = (from[i - 1] + from[i] + from[i + 1]) / 2.99; /* tiled threads */
}
static void step(void) { sweep(v, u), sweep(u, v); }
KERNEL double jumps(int how) {
#pragma stencil
  for (int t = 0; t < 30; t++) {
    step();
    if (t % 4 != 3) continue;
    printf("%a\n", u[t]);
    step();
    if (how == 0) break;
    if (how == 1) return u[9];
    if (how == 2) goto done;
    if (how == 3) longjmp(out, 1);
    if (how == 4) exit(0);
  }
done:
  return u[7];
}
static double sum_of(int count, ...) {
  va_list list;
  double sum = 0;
  va_start(list, count);
  while (count--) sum += *va_arg(list, double *);
  va_end(list);
  return sum;
}
__attribute__((pure, noinline)) static double peek(const double *p) { return p[50]; }
__attribute__((const, noinline)) static double twice(double x) { return 2 * x; }
static double deep(int level) { return level ? (step(), deep(level - 1) + u[level]) : u[1]; }
static void nudge(void) { u[77] += v[78]; }
static double last_call(int at) { return step(), u[at]; }
static double tail_call(int at) { __attribute__((musttail)) return last_call(at + 1); }
KERNEL double calls(void (*hook)(void)) {
  double seen = 0;
#pragma stencil
  for (int t = 0; t < 3; t++) {
    step(), seen += sum_of(2, u + 5, v + 6);
    step(), seen += peek(u);
    step(), seen += peek(u);
    step(), u[3] = twice(u[4]);
    step(), hook();
    step(), seen += *(volatile double *)&u[8];
    seen += deep(3) + tail_call(t);
    step(), errno = 0, strtol("99999999999999999999", NULL, 10), step(), seen += errno == ERANGE;
  }
  return seen;
}
KERNEL void rounding(void) {
#pragma stencil
  for (int t = 0; t < 6; t++) {
    fesetround(t % 2 ? FE_UPWARD : FE_DOWNWARD);
    step(), u[9] = u[10] / 3, step();
  }
  fesetround(FE_TONEAREST);
}
static void *watch(void *unused) {
  for (int t = 0; t < 3; t++) {
    while (atomic_load(&turn) != 2 * t + 1) sched_yield();
    DIGEST(u, N), u[100] += 1;
    atomic_fetch_add(&turn, 1);
  }
  return unused;
}
KERNEL void watched(void) {
#pragma stencil
  for (int t = 0; t < 3; t++) {
    step(), step();
    atomic_store_explicit(&turn, 2 * t + 1, memory_order_release);
    while (atomic_load_explicit(&turn, memory_order_acquire) % 2) {}
  }
}
static void at_exit(void) { DIGEST(u, N), DIGEST(v, N); }
int main(void) {
  u = doubles(N), v = doubles(N);
  for (int how = 0; how < 3; how++) AFTER(SHOW(jumps(how)), u, N);
  if (!setjmp(out)) jumps(3);
  DIGEST(u, N);
  AFTER(SHOW(calls(nudge)), u, N);
  AFTER(rounding(), u, N);
  pthread_t watcher;
  pthread_create(&watcher, NULL, watch, NULL);
  AFTER(watched(), u, N);
  pthread_join(watcher, NULL);
  atexit(at_exit);
  jumps(4);
}
