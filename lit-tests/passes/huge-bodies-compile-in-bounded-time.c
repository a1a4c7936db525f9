// The limit is on processor time, and is five times what the slowest of these needs.
// DEFINE: %{in-time} = prlimit --cpu=20 %{diagnose} -Rpass=stencil
// RUN: %{in-time} -DGUARDS 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: %{in-time} -DSHARED_TESTS 2>&1 | FileCheck %s
// RUN: %{in-time} -DDEEP -Rpass-missed=stencil 2>&1 | FileCheck %s --check-prefixes=DEEP,CHECK
// RUN: %{in-time} -O0 -DSTORES 2>&1 | FileCheck %s --check-prefix=STORES
// RUN: %{in-time} -O0 -DCELLS 2>&1 | FileCheck %s --check-prefix=LONG
// RUN: %{in-time} -O0 -DLONG_BOUND 2>&1 | FileCheck %s
// RUN: %{in-time} -O0 -DVERY_DEEP -Rpass-missed=stencil 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=DEEP,CHECK
#include "Inputs/repeat.h"

// clang-format off
#define SKIP(k) if (i % (k + 700) == k) continue; c[i] += k;
#define BOTH(k) { _Bool r = p && q; q = q && r && i != k * 7; p = r && p; }
#define STORE(k) c[i * 3000 + k] = a[i + k] * k;
#define CELL(k) s = s * a[k] + a[k + 3000];
#define GROW(k) m += m / 3;
#define AGAIN(k) LOOP(j)
#define LOOP(v) for (int v = 0; v < n; v++)

// CHECK: remark: nest accelerated
// DEEP: it is more than 8 loops deep [too-large]
// STORES: warning: {{.*}} accesses; split it [too-large]
// LONG: warning: {{.*}} too long to compile {{.*}} [too-large]
void huge(int n, const int *a, int *c) {
#pragma stencil
  for (int i = 0; i < n; i++) {
#if defined GUARDS
    THOUSAND(SKIP, 1)
#elif defined SHARED_TESTS
    _Bool p = i > 3, q = i < n - 4;
    HUNDRED(BOTH, 1)
    if (p && q)
      c[i] = 1;
#elif defined DEEP
    LOOP(j) LOOP(k) LOOP(l) LOOP(m) LOOP(o) LOOP(p) LOOP(q) LOOP(r) LOOP(s) LOOP(t) LOOP(u)
      c[u] += i + j + k + l + m + o + p + q + r + s + t;
#elif defined VERY_DEEP
    HUNDRED(AGAIN, 1) HUNDRED(AGAIN, 2) HUNDRED(AGAIN, 3)
      c[j] += i;
#elif defined LONG_BOUND
    int m = n;
    THOUSAND(GROW, 1) THOUSAND(GROW, 2) THOUSAND(GROW, 3) THOUSAND(GROW, 4) THOUSAND(GROW, 5)
    for (int j = 0; j < m; j++)
      c[i] += a[j];
#elif defined STORES
    THOUSAND(STORE, 1) THOUSAND(STORE, 2)
#else
    int s = a[i];
    THOUSAND(CELL, 1) THOUSAND(CELL, 2)
    c[i] = s;
#endif
  }
}
