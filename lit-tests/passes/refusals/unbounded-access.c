// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void list_ends(int n, const int *next, int *end) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    int at = i;
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: where 'next[at]' lies depends on values that the loop computes{{.*}} [unbounded-access]
    while (next[at] >= 0)
      at = next[at];
    end[i] = at;
  }
}
