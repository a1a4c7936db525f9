// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void scale(int n, float *a, volatile float *gain) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: '*gain' is volatile{{.*}} [volatile]
    a[i] *= *gain;
}
