// RUN: %{stage}=stencil-kernels | FileCheck %s

// The remainders go into a table, from which the tile is loaded.
// CHECK: .tile0 = internal addrspace(3) global [2056 x i32]
// CHECK: .tile0.axis0 = internal addrspace(3) global [2050 x i64]
// CHECK-LABEL: define void @stencil_ring_
// CHECK: srem
// CHECK: store i64 %{{.+}}, ptr addrspace(3)
// CHECK: call void @stencil.barrier()
// CHECK-NOT: srem
// CHECK: load float, ptr addrspace(1)
// CHECK-NOT: srem
// CHECK: store float %{{.+}}, ptr addrspace(3)
//
// One copy of the point is for a group whose accesses disagree, and the other reads the tile.
// CHECK-DAG: call void @stencil.barrier()
// CHECK-DAG: br i1 %{{.+}}, label %direct
// CHECK: store float %{{.+}}, ptr addrspace(1)
// CHECK-NOT: load float, ptr addrspace(1)
// CHECK-COUNT-2: load float, ptr addrspace(3)
// CHECK-NOT: load float, ptr addrspace(1)
// CHECK: store float %{{.+}}, ptr addrspace(1)
void ring(int n, const float *in, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++)
    out[i] = in[(i + n - 1) % n] * 0.5f + in[(i + 1) % n];
}
