// RUN: %{diagnose} -frounding-math 2>&1 | FileCheck %s --implicit-check-not=warning:

void third(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: -frounding-math {{.*}} fixes the order of its arithmetic{{.*}} [strict-floating-point]
    a[i] /= 3;
}
