// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void prefix_sums(int n, int *a) {
  int running = 0;
#pragma stencil
  for (int i = 0; i < n; i++) {
    running += a[i];
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: the value that the one before left in 'running'{{.*}} [carried-value]
    a[i] = running;
  }
}
