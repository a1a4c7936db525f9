// Generated code has chains of thousands of calls. The stack is a sixteenth of the usual one.
// DEFINE: %{small} = prlimit --cpu=30 --stack=524288 %{diagnose} -O0 -Rpass=stencil
// RUN: %{small} -DLINK=ADD -DCHAIN=CHAIN_8 2>&1 | FileCheck %s
// RUN: %{small} -DLINK=PASS -DCHAIN=CHAIN_12 2>&1 | FileCheck %s
// RUN: %{small} -DLINK=PASS -DCHAIN=CHAIN_12 -x c++ 2>&1 | FileCheck %s
// RUN: %{small} -DLINK=TWICE -DCHAIN=CHAIN_6 2>&1 | FileCheck %s --check-prefix=LARGE
// RUN: %{small} -DLINK=ADD -DCHAIN=CHAIN_8 -DCYCLE 2>&1 | FileCheck %s --check-prefix=CYCLE
// RUN: %{small} -DLINK=TWICE -DCHAIN=CHAIN_1 -DCYCLE 2>&1 | FileCheck %s --check-prefix=CYCLE
// RUN: %{small} -DLINK=POINT -DCHAIN=CHAIN_3 2>&1 | FileCheck %s
// RUN: %{small} -DLINK=POINT -DCHAIN=CHAIN_4 2>&1 | FileCheck %s --check-prefix=POINTERS
// RUN: %{small} -DLINK=PASS -DCHAIN=CHAIN_12 -DON_HOST 2>&1 | FileCheck %s
// RUN: %{small} -DLINK=TWICE -DCHAIN=CHAIN_6 -DON_HOST 2>&1 | FileCheck %s
// RUN: %{small} -DLINK=REPEAT -DCHAIN=CHAIN_9 -Rpass-missed=stencil 2>&1 \
// RUN:   | FileCheck %s --check-prefix=LOOPS
// RUN: %{diagnose} -O0 -DLINK=PASS -DCHAIN=CHAIN_14 -DNO_LOOP 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CALLS
#include "Inputs/chains.h"

// clang-format off
#define PASS(name, callee) static float name(const float *p) { return callee(p); }
#define ADD(name, callee) static float name(const float *p) { return callee(p) + 1; }
#define TWICE(name, callee) static float name(const float *p) { return callee(p) + callee(p + 1); }
#define POINT(name, callee) \
  static float name(const float *p) { float (*f)(const float *) = callee; return f(p); }
#define REPEAT(name, callee) \
  static float name(const float *p) { float x = 0; while (x < *p) x += callee(p); return x; }
// clang-format on

static float last(const float *p);
static float first(const float *p) {
#ifdef CYCLE
  if (*p < 0)
    return last(p + 1);
#endif
  return *p;
}
CHAIN(LINK, last, first)

// CHECK: remark: nest accelerated
// LARGE: warning: {{.*}} more than 60000 instructions; split it [too-large]
// CYCLE: warning: {{.*}} it calls 'last', which cannot be inlined: it is recursive [call]
// POINTERS: warning: {{.*}} more than 12 levels of function pointers {{.*}} [too-large]
// LOOPS: remark: {{.*}} it is more than 8 loops deep [too-large]
// CALLS: warning: {{.*}} its calls nest more than 10000 deep; {{.*}} [too-large]
void steps(int n, float *a, const float *b, float *trace) {
#pragma stencil
#ifdef ON_HOST
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < n; i++)
      a[i] += b[i];
    trace[t] = last(a);
  }
#elif defined NO_LOOP
  {
    *a = last(b);
  }
#else
  for (int i = 0; i < n; i++)
    a[i] = last(b + i);
#endif
}
