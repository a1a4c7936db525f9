// RUN: %{stage}=stencil-kernels | FileCheck %s

// The CPU kernel's accesses are marked parallel, and there is one kernel for each level.
// CHECK-LABEL: define void @baseline(
// CHECK: load float, {{.*}} !llvm.access.group
// CHECK: store float {{.*}} !llvm.access.group
// CHECK: define void @avx2(
// CHECK: define void @avx512(
// CHECK: "llvm.loop.parallel_accesses"
//
// The GPU kernel copies its points and their halo in vectors, waits, and reads only the copy.
// CHECK: .tile0 = internal addrspace(3) global [4104 x i32] undef, align 16
// CHECK-LABEL: define void @stencil_blur_
// CHECK-COUNT-3: load <4 x i32>, ptr addrspace(1) %{{.+}}, align 16
// CHECK-COUNT-3: store <4 x i32> %{{.+}}, ptr addrspace(3)
// CHECK: call void @stencil.barrier()
// CHECK-NOT: load float, ptr addrspace(1)
// CHECK: load float, ptr addrspace(3)
// CHECK-NOT: load float, ptr addrspace(1)
// CHECK: load float, ptr addrspace(3)
// CHECK: store float %{{.+}}, ptr addrspace(1)
void blur(int n, const float *in, float *out) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    out[i] = in[i - 1] * 0.5f + in[i + 1];
}
