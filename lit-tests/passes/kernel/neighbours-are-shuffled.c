// RUN: %{stage}=stencil-kernels | FileCheck %s

// Shorter vectors load each neighbour.
// CHECK-LABEL: define void @avx2(
// CHECK-NOT: <i32 7, i32 8, i32 9,
//
// CHECK-LABEL: define void @avx512(
// CHECK-DAG: shufflevector <8 x double> {{.*}} <i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13>
// CHECK-DAG: shufflevector <8 x double> {{.*}} <i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14>
void smooth(int n, const double *in, double *out) {
#pragma stencil
  for (int i = 1; i < n - 1; i++)
    out[i] = in[i - 1] + in[i] + in[i + 1];
}
