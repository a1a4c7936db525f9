// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void dependent(int n, float *heat) {
#pragma stencil
  for (int i = 1; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: the read of 'heat[i - 1]' depends on the write to 'heat[i]'{{.*}} [dependence]
    heat[i] = heat[i - 1] / 2;

#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: several iterations write the same 'heat[i / 2]'{{.*}} [dependence]
    heat[i / 2] = i;
}
