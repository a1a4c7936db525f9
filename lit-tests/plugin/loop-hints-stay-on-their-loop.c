// RUN: %{marked} -Wall -Werror %s | FileCheck %s

// CHECK-COUNT-2: call {{.*}} @__stencil_region_begin(
// CHECK-DAG: !"llvm.loop.unroll.count", i32 4
// CHECK-DAG: !"llvm.loop.unroll.count", i32 8
void f(int n, float *a) {
#pragma stencil
#pragma unroll 4
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma unroll 8
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = 1;
}
