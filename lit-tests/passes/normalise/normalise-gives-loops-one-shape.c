// RUN: %{stage}=stencil-normalise | FileCheck %s

// CHECK-LABEL: @down.nest(
// CHECK: %counter = phi i64 [ 0, %entry ]
// CHECK-NEXT: icmp ult i64 %counter,
// CHECK: mul i64 %counter, -2
// CHECK: store float
void down(int n, float *a) {
#pragma stencil
  for (int i = n; i > 0; i -= 2)
    a[i] = 0;
}

// The test moves to the top, and the count is at least one.
// CHECK-LABEL: @tests_last.nest(
// CHECK: %[[COUNT:.+]] = call i64 @llvm.smax.i64(i64 %n, i64 1)
// CHECK: %counter = phi i64 [ 0, %entry ]
// CHECK-NEXT: icmp ult i64 %counter, %[[COUNT]]
// CHECK: store float
void tests_last(long n, float *a) {
  long i = 0;
#pragma stencil
  do
    a[i] = 0;
  while (++i < n);
}
