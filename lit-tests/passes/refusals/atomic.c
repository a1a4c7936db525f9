// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void count(int n, const int *a, _Atomic int *total) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it has an atomic operation{{.*}} [atomic]
    *total += a[i];
}
