// A region calls a copy of its callee, so that other callers launch nothing.
// RUN: %{marked} -Oz %s | %{opt} '-passes=stencil-launch<none>' -S | FileCheck %s

// CHECK-LABEL: define {{.*}} @clear(
// CHECK-NOT: call i64
// CHECK: ret void
void clear(int n, float *a) {
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

// CHECK-LABEL: define {{.*}} @caller(
// CHECK: call void @clear.stencil(
// CHECK: call void @clear(
// CHECK-LABEL: define internal void @clear.stencil(
// CHECK: call i64 @clear.launch(
void caller(int n, float *a, float *b) {
#pragma stencil
  {
    clear(n, a);
  }
  clear(n, b);
}
