// A loop has the bits of the function that clang inlines it into, and those of its own otherwise.
// REQUIRES: fma
// RUN: %{compare} %s --targets spirv -g
// RUN: %{compare} %s --targets none -O0
// RUN: %{compare} %s --targets none -O1
// RUN: %{compare} %s --targets none -O3
// RUN: %{compare} %s --targets none -Os
// RUN: %{compare} %s --targets none -fno-inline-functions
#include "../Inputs/case.h"

#define FMA KERNEL __attribute__((target("avx2,fma")))
#define ALWAYS static inline __attribute__((always_inline))
#define ARRAYS int n, double *y, const double *x
#define AXPY(qualifiers, name) \
  qualifiers void name(ARRAYS) { \
    _Pragma("stencil") for (int i = 0; i < n; i++) y[i] = x[i] * (1.0 / 3) + y[i]; \
  }

AXPY(ALWAYS, forced) /* threads */
KERNEL void forced_baseline(ARRAYS) { forced(n, y, x); }
FMA void forced_fma(ARRAYS) { forced(n, y, x); }

AXPY(static, small) /* threads */
KERNEL void small_baseline(ARRAYS) { small(n, y, x); }
FMA void small_fma(ARRAYS) { small(n, y, x); }

AXPY(static KERNEL, apart) /* threads */
FMA void apart_fma(ARRAYS) { apart(n, y, x); }

AXPY(static inline, lowest) /* threads */
static void lower(ARRAYS) { lowest(n, y, x); }
static void low(ARRAYS) { lower(n, y, x), lower(n - 1, y, x + 1); }
__attribute__((target("avx2,fma"))) static void middle(ARRAYS) { low(n, y, x); }
FMA void levels_fma(ARRAYS) { middle(n, y, x); }

AXPY(static, pointed_to) /* threads */
FMA static void run_fma(void (*step)(ARRAYS), ARRAYS) { step(n, y, x); }

AXPY(static, cloned) /* threads */
__attribute__((target_clones("fma", "default"))) void clones(ARRAYS) { cloned(n, y, x); }

// Worth inlining only where `noisy` is known to be zero.
#define FOUR(s) s s s s
static void sometimes(ARRAYS, int noisy) {
  if (noisy) { FOUR(FOUR(FOUR(SHOW(y[0]);))) }
#pragma stencil
  for (int i = 0; i < n; i++) /* threads */
    y[i] = x[i] * (1.0 / 3) + y[i];
}
FMA void one_call_of_two_fma(ARRAYS) { sometimes(n, y, x, 0), sometimes(n, y, x, opaque(0)); }
FMA __attribute__((flatten)) void flattened_fma(ARRAYS) { sometimes(n, y, x, opaque(0)); }

// The region is in the caller, and the helpers have no target of their own.
ALWAYS double blend(double a, double b) { return a * (1.0 / 3) + b; }
static void sweep(ARRAYS) {
  for (int i = 0; i < n; i++) /* threads */
    y[i] = x[i] * (1.0 / 7) + y[i];
}
static void inject(double *y, const double *x, int t) { y[t] = x[t] * (1.0 / 3) - y[t + 1] / 3; }
static double probe(const double *y, int t) { return y[t] * (1.0 / 3) - y[t] / 3; }
static KERNEL void drain(double *y, int t) { y[t + 40] = y[t + 41] * (1.0 / 3) - y[t + 41] / 3; }
FMA void steps_fma(ARRAYS) {
  double trace[20];
#pragma stencil
  for (int t = 0; t < 20; t++) {
    for (int i = 0; i < n; i++) /* threads */
      y[i] = blend(y[i], x[i]);
    inject(y, x, t);
    sweep(n, y, x);
    drain(y, t);
    trace[t] = probe(y, t);
  }
  DIGEST(trace, 20);
}

// A clause stays out of a callee, also of one that is inlined: these subscripts collide.
ALWAYS void scatter(ARRAYS, const int *k) {
  for (int i = 0; i < n; i++)
    y[k[i]] = y[k[i]] * 0.5 + x[i];
}
FMA void clause_fma(ARRAYS, const int *k) {
#pragma stencil independent
  {
    for (int i = 0; i < n; i++) /* threads */
      y[i] += 1;
    scatter(n, y, x, k);
  }
}

#define CHECK(call) (y = doubles(n), AFTER(call, y, n))
int main(void) {
  int n = opaque(20000);
  double *y, *x = doubles(n);
  CHECK(forced_baseline(n, y, x));
  CHECK(forced_fma(n, y, x));
  CHECK(small_baseline(n, y, x));
  CHECK(small_fma(n, y, x));
  CHECK(apart_fma(n, y, x));
  CHECK(levels_fma(n, y, x));
  CHECK(run_fma(pointed_to, n, y, x));
  CHECK(clones(n, y, x));
  CHECK(one_call_of_two_fma(n, y, x));
  CHECK(flattened_fma(n, y, x));
  CHECK(steps_fma(n, y, x));
  CHECK(clause_fma(n, y, x, indices(n, 5)));
}
