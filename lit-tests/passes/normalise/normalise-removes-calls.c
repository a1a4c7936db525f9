// RUN: %{stage}=stencil-normalise | FileCheck %s

#include <assert.h>
#include <math.h>

static float twice(float x) {
  return x + x;
}

// CHECK-LABEL: @inlined.nest(
// CHECK-NOT: @twice
// CHECK: %[[TWICE:.+]] = fadd float
// CHECK-NEXT: fcmp olt float %[[TWICE]], 0
// CHECK-NEXT: select
// CHECK-NEXT: call void @stencil-marker.error(
// CHECK-NEXT: call float @llvm.sqrt.f32(float %[[TWICE]])
void inlined(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = sqrtf(twice(a[i]));
}

// An assert becomes a marker, and leaves no branch.
// CHECK-LABEL: @asserted.nest(
// CHECK: %[[HOLDS:.+]] = icmp slt i32 %{{.+}}, %size
// CHECK-NEXT: call void @stencil-marker.assert(i1 %[[HOLDS]], i32 0)
// CHECK-NOT: {{br i1|__assert_fail}}
// CHECK: ret void
void asserted(int n, int size, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    assert(i < size);
    a[i] = 0;
  }
}
