// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void into_a_loop(int n, const int *length, int *a) {
  // CHECK: :[[#@LINE+3]]:[[#]]: warning:
  // CHECK-SAME: a goto jumps into the middle of a loop{{.*}} [control-flow]
#pragma stencil
  for (int i = 0; i < n; i++) {
    int j = 0;
    if (length[i] & 1)
      goto middle;
    for (; j < length[i]; j++) {
      a[i] += j;
    middle:
      a[i] ^= 5;
    }
  }
}
