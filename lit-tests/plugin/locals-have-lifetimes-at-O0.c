// RUN: %{marked} -O0 %s | FileCheck %s

// CHECK-LABEL: define {{.*}} @earlier_callee(
// CHECK: [[WINDOW:%.*]] = alloca [3 x float]
// CHECK: call void @llvm.lifetime.start.p0({{.*}}ptr [[WINDOW]])
// CHECK: call void @llvm.lifetime.end.p0({{.*}}ptr [[WINDOW]])
void earlier_callee(int n, float *a) {
  for (int i = 0; i < n; i++) {
    float window[3];
    a[i] = window[i % 3] = 1;
  }
}

// CHECK-LABEL: define {{.*}} @region(
// CHECK: [[WINDOW:%.*]] = alloca [5 x float]
// CHECK: @__stencil_region_begin(
// CHECK: call void @llvm.lifetime.start.p0({{.*}}ptr [[WINDOW]])
// CHECK: call void @llvm.lifetime.end.p0({{.*}}ptr [[WINDOW]])
// CHECK: @__stencil_region_end(
void region(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    float window[5];
    earlier_callee(5, window);
  }
}
