// RUN: %{diagnose} -ftrapping-math 2>&1 | FileCheck %s --implicit-check-not=warning:

void third(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: -ftrapping-math {{.*}} asks for the exception flags{{.*}} [strict-floating-point]
    a[i] /= 3;
}
