// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void stored(int n, int **out) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    int local = i;
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: the address of a variable that is declared in it is stored{{.*}} [address]
    out[i] = &local;
  }
}

void segment(int n, __seg_gs int *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: 'a[i]' is in another address space{{.*}} [address]
    a[i] = i;
}
