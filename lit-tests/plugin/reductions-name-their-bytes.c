// RUN: %{marked} %s | opt -S -passes='function(sroa,instcombine<no-verify-fixpoint>)' \
// RUN:   | sed 's/ noundef//g; s/ nonnull//g' | FileCheck %s

double total, grid[10][20];
float product;

// CHECK-LABEL: define {{.*}} @scalars(
// CHECK: _begin({{.*}} null, i32 0, i32 2, i32 0, ptr @total, i64 8, i32 1, ptr @product, i64 4)
// CHECK: _begin({{.*}} null, i32 0, i32 1, i32 0, ptr @total, i64 8)
void scalars(void) {
#pragma stencil reduction(+ : total) reduction(* : product)
  {}
#pragma stencil reduction(- : total)
  {}
}

// CHECK-LABEL: define {{.*}} @sections(
// CHECK: _begin({{.*}} i32 1, i32 0, ptr @grid, i64 1600)
// CHECK: _begin({{.*}} i32 1, i32 0, ptr %{{[0-9]+}}, i64 40)
// CHECK: _begin({{.*}} i32 1, i32 0, ptr %{{[0-9]+}}, i64 104)
// CHECK: _begin({{.*}} i32 1, i32 0, ptr getelementptr {{.*}}@grid, i64 176), i64 352)
// CHECK: _begin({{.*}} i32 1, i32 0, ptr getelementptr {{.*}}@grid, i64 160), i64 320)
void sections(double *a) {
#pragma stencil reduction(+ : grid)
  {}
#pragma stencil reduction(+ : a[:5])
  {}
#pragma stencil reduction(+ : a[2 : 5 : 3])
  {}
#pragma stencil reduction(+ : grid[1 : 3][2 : 4])
  {}
#pragma stencil reduction(+ : grid[1 ? 1 : 0 : 2])
  {}
}

// CHECK-LABEL: define {{.*}} @run_time_size(
// CHECK: [[BYTES:%.*]] = shl nuw nsw i64 %{{.*}}, 3
// CHECK: _begin({{.*}} i64 [[BYTES]])
void run_time_size(unsigned n, double (*rows)[n]) {
#pragma stencil reduction(+ : rows[0])
  {}
}

// These are exact in any order, and need no permission.
// CHECK-LABEL: define {{.*}} @exact(
// CHECK-COUNT-2: _begin({{.*}} null, i32 0, i32 0)
void exact(int a, int b, int c, int d, int e, int f, double low, double high) {
#pragma stencil reduction(+ : a) reduction(& : b) reduction(| : c) reduction(^ : d)
  {}
#pragma stencil reduction(&& : e) reduction(|| : f) reduction(min : low) reduction(max : high)
  {}
}
