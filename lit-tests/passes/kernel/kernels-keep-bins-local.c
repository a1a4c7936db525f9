// RUN: %{stage}=stencil-kernels | FileCheck %s

// CHECK: .bins1 = internal addrspace(3) global [256 x i32]
// CHECK-LABEL: define void @stencil_count_
// CHECK-DAG: store i32 0, ptr addrspace(3)
// CHECK-DAG: atomicrmw add ptr addrspace(3)
// CHECK-DAG: %[[BIN:.+]] = load i32, ptr addrspace(3)
// CHECK-DAG: icmp ne i32 %[[BIN]], 0
// CHECK-DAG: atomicrmw add ptr addrspace(1) %{{.+}}, i32 %[[BIN]] monotonic
void count(int n, const unsigned char *a, int *bins) {
#pragma stencil
  for (int i = 0; i < n; i++)
    bins[a[i]]++;
}
