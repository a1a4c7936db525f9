// RUN: %{marked} -Oz -fno-discard-value-names %s | %{opt} '-passes=stencil-launch<none>' -S \
// RUN:   | FileCheck %s --implicit-check-not=__stencil_region_ --implicit-check-not=stencil-marker

// CHECK-LABEL: define {{.*}} @clear(
// CHECK: %[[OUTCOME:.+]] = call i64 @clear.launch(i32 %n, ptr %a,
// CHECK-NEXT: %[[DONE:.+]] = icmp eq i64 %[[OUTCOME]], 1
// CHECK-NEXT: br i1 %[[DONE]], label %launched,
// CHECK: store float 0.0
// CHECK: %[[I:.+]] = phi i32 [ %{{.+}}, %launched ], [ %{{.+}}, %for.end.loopexit ]
// CHECK: ret i32 %[[I]]
//
// A false clause, an empty loop and tiny work each return before the launch.
// CHECK-LABEL: define internal i64 @clear.launch(
// CHECK-DAG: call i64 @__stencil_v{{[0-9]+}}_skip(ptr @stencil.nest, i64 1)
// CHECK-DAG: call i64 @__stencil_v{{[0-9]+}}_skip(ptr @stencil.nest, i64 0)
// CHECK-DAG: load atomic i64, ptr @stencil.site
// CHECK: call i64 @__stencil_v{{[0-9]+}}_launch(ptr @stencil.nest,
int clear(int n, int wanted, float *a) {
  int i;
#pragma stencil if (wanted)
  for (i = 0; i < n; i++)
    a[i] = 0;
  return i;
}
