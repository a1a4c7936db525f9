// RUN: %{stage}=stencil-normalise | FileCheck %s

struct grid {
  int n, count;
  int *cells;
};

// The three members are read before the loop, and the one that changes is written after it.
// CHECK-LABEL: @clear.nest(
// CHECK: call i32 @stencil-marker.cell.i32(
// CHECK: call ptr @stencil-marker.cell.ptr(
// CHECK: %[[INITIAL:.+]] = call i32 @stencil-marker.cell.i32(
// CHECK: phi i32 [ %[[INITIAL]], %entry ]
// CHECK-NOT: load
// CHECK: store i32 0,
// CHECK-NOT: {{load|store}}
// CHECK: call void @stencil-marker.write_back({{.*}}, i32 %[[INITIAL]])
void clear(struct grid *g) {
#pragma stencil
  for (int i = 0; i < g->n; i++) {
    g->cells[i] = 0;
    g->count += i;
  }
}
