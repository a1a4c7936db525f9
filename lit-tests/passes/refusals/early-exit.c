// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

int find(int n, const int *a) {
  int i;
  // CHECK: :[[#@LINE+3]]:[[#]]: warning:
  // CHECK-SAME: a break, return or goto leaves it{{.*}} [early-exit]
#pragma stencil
  for (i = 0; i < n; i++)
    if (a[i] < 0)
      break;
  return i;
}
