// RUN: %{stage}=stencil-outline | FileCheck %s

// What the loop uses becomes a parameter, and what outlives it an output.
// CHECK-LABEL: define void @last_index.nest(i32 %n, ptr %a)
// CHECK: store float
// CHECK: %[[FINAL:.+]] = phi i32 [ %i.0, %for.cond ]
// CHECK-NEXT: call void @stencil-marker.output(i32 0, i32 %[[FINAL]])
int last_index(int n, int unused, float *a) {
  int i;
#pragma stencil
  for (i = 0; i < n - 1; i++)
    a[i] = 0;
  return i + unused;
}

// Arithmetic from before the loop is done again, not passed in.
// CHECK-LABEL: define void @bound_before.nest(i32 %n, ptr %a)
// CHECK-NEXT: entry:
// CHECK-NEXT: sub nsw i32 %n, 1
void bound_before(int n, float *a) {
  int last = n - 1;
#pragma stencil
  for (int i = 0; i < last; i++)
    a[i] = 0;
}

// A variable that lives within the loop moves with it.
// CHECK-LABEL: define void @local_array.nest(i32 %n, ptr %k, ptr %a)
// CHECK-NEXT: entry:
// CHECK-NEXT: %pair = alloca [2 x i32]
void local_array(int n, const int *k, int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) {
    int pair[2] = {i, n};
    a[i] = pair[k[i]];
  }
}
