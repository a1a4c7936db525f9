// The limits of docs/refusals.md, from both sides. Those of calls and accesses are in
// huge-bodies-compile-in-bounded-time.c and long-chains-of-calls-compile.c.
// RUN: %{stage}=stencil-describe -pass-remarks-missed=stencil > %t.nests 2> %t.refusals
// RUN: FileCheck %s --input-file %t.nests --check-prefix=WITHIN
// RUN: FileCheck %s --input-file %t.refusals
#include "Inputs/repeat.h"

// clang-format off
#define LOOP(v) for (int v = 0; v < n; v++)
#define SEVEN_LOOPS LOOP(j) LOOP(k) LOOP(l) LOOP(m) LOOP(o) LOOP(p) LOOP(q)
#define AROUND(v, r) for (int v = -r; v <= r; v++)
#define TAP(k) sum += k * a[(i + k / 25) * n + k % 25];
#define FIFTY(m, k) TEN(m, k##0) TEN(m, k##1) TEN(m, k##2) TEN(m, k##3) TEN(m, k##4)
#define THREE_HUNDRED(m) HUNDRED(m, 1) HUNDRED(m, 2) HUNDRED(m, 3)
#define LOOKUP(k) sum += a[table[i + k]];
#define NEST(name, body) \
  void name(int n, const float *a, const int *table, float *c) { \
    _Pragma("stencil") LOOP(i) { float sum = 0; body c[i] = sum; } \
  }

// WITHIN: nest in depth_8
NEST(depth_8, SEVEN_LOOPS sum += a[q];)
// CHECK: remark: {{.*}}:[[#@LINE+1]]:{{.*}} it is more than 8 loops deep [too-large]
NEST(depth_9, SEVEN_LOOPS LOOP(r) sum += a[r];)

// WITHIN: nest in taps_600
NEST(taps_600, THREE_HUNDRED(TAP) HUNDRED(TAP, 4) HUNDRED(TAP, 5) HUNDRED(TAP, 6))
// CHECK: warning: {{.*}}:[[#@LINE+1]]:{{.*}} too long to compile {{.*}} [too-large]
NEST(taps_1300, THREE_HUNDRED(TAP) THOUSAND(TAP, 1))
// WITHIN: nest in looped_window
NEST(looped_window, AROUND(y, 500) AROUND(x, 500) sum += a[(i + y) * n + x];)

// WITHIN: nest in lookups_300
NEST(lookups_300, THREE_HUNDRED(LOOKUP))
// CHECK: warning: {{.*}}:[[#@LINE+1]]:{{.*}} more than 400 computed subscripts {{.*}} [too-large]
NEST(lookups_450, THREE_HUNDRED(LOOKUP) HUNDRED(LOOKUP, 4) FIFTY(LOOKUP, 5))

#define PASS(k) LOOP(j) sum += a[j];
// WITHIN: nest in loops_100
NEST(loops_100, HUNDRED(PASS, 1))
// CHECK: remark: {{.*}}:[[#@LINE+1]]:{{.*}} more than 256 loops; split it [too-large]
NEST(loops_300, THREE_HUNDRED(PASS))

#define MIX(k) at = at / 3 ^ k;
// WITHIN: nest in chain_100
NEST(chain_100, int at = i; FIFTY(MIX, 1) sum = a[at];)
// CHECK: warning: {{.*}}:[[#@LINE+1]]:{{.*}} a chain of more than 200 operations; {{.*}} [too-large]
NEST(chain_400, int at = i; HUNDRED(MIX, 1) HUNDRED(MIX, 2) sum = a[at];)
