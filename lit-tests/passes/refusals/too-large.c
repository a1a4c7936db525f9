// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void large_local(int n, const int *k, int *a) {
  // CHECK: :[[#@LINE+3]]:[[#]]: warning:
  // CHECK-SAME: its local arrays take more than 1024 KiB{{.*}} [too-large]
#pragma stencil
  for (int i = 0; i < n; i++) {
    int table[1 << 19];
    table[k[i]] = i;
    a[i] = table[k[i + 1]];
  }
}
