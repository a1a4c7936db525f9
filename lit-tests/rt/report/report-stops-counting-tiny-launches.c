// Only tiny launches under `auto` go uncounted. Those that repeat are counted without a lock.
// RUN: %{for-cpu} %s -o %t
// RUN: env STENCIL_REPORT=1 %t 2>&1 | FileCheck %s --check-prefix TABLE
// TABLE: add{{ +}}serial{{ +}}1001+{{ +}}8008 {{.*}} too little work
// RUN: env STENCIL_REPORT=/dev/stdout %t | FileCheck %s --check-prefix AUTO
// AUTO: "device": "serial", "launches": 1001, {{.*}} "partial": true
// AUTO: "device": "cpu", "launches": 1, "points": 100000, {{.*}} "partial": false
// RUN: env STENCIL_DEVICE=cpu STENCIL_REPORT=/dev/stdout %t | FileCheck %s
// CHECK: "launches": 5001, "points": 140000, {{.*}} "bytes": 1120000,
// CHECK-SAME: "partial": false, "check_seconds": 0.{{0*[1-9]}}
enum { TINY = 8, LARGE = 100000, LAUNCHES = 5000 };

static int counts[LARGE];

static void add(int n) {
#pragma stencil
  for (int i = 0; i < n; i++)
    counts[i] += i;
}

int main(int argc, char **argv) {
  (void)argv;
  for (int launch = 0; launch < LAUNCHES; launch++)
    add(TINY * argc);
  add(LARGE * argc);
  return counts[1] != LAUNCHES + 1;
}
