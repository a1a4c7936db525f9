// RUN: %{marked} %s | FileCheck %s

// CHECK-LABEL: define {{.*}} @none(
// CHECK: call {{.*}} @__stencil_region_begin(i32 noundef 0, i32 noundef 1, ptr noundef null, i32 noundef 0, i32 noundef 0)
// CHECK: store float
// CHECK: call void @__stencil_region_end(
void none(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

// CHECK-LABEL: define {{.*}} @flags(
// CHECK: @__stencil_region_begin(i32 noundef 4,
// CHECK: @__stencil_region_begin(i32 noundef 8,
// CHECK: @__stencil_region_begin(i32 noundef 12,
void flags(void) {
#pragma stencil approx
  {}
#pragma stencil independent
  {}
#pragma stencil independent, approx
  {}
}

#define ROWS 8
enum { COLUMNS = 16 };
// CHECK-LABEL: define {{.*}} @tile(
// CHECK: @__stencil_region_begin({{.*}} null, i32 noundef 3, i32 noundef 0, i32 noundef 8, i32 noundef 32, i32 noundef 4)
void tile(void) {
#pragma stencil tile(ROWS, 2 * COLUMNS, sizeof(int))
  {}
}

// A condition is compared with zero, not cut down to an int.
// CHECK-LABEL: define {{.*}} @condition(
// CHECK: [[LONG:%.*]] = icmp ne i64
// CHECK: [[INT:%.*]] = zext i1 [[LONG]] to i32
// CHECK: @__stencil_region_begin(i32 noundef 1, i32 noundef [[INT]],
// CHECK: fcmp une double
// CHECK: @__stencil_region_begin(i32 noundef 1,
// CHECK: icmp ne ptr
// CHECK: @__stencil_region_begin(i32 noundef 1,
void condition(long n, double x, void *p) {
#pragma stencil if(n)
  {}
#pragma stencil if(x)
  {}
#pragma stencil if(p)
  {}
}

// CHECK-LABEL: define {{.*}} @device(
// CHECK: @__stencil_region_begin(i32 noundef 2, i32 noundef 1, ptr noundef @.str,
// CHECK: [[NAME:%.*]] = load ptr
// CHECK: @__stencil_region_begin(i32 noundef 2, i32 noundef 1, ptr noundef [[NAME]],
void device(char *name) {
#pragma stencil device("cuda:1," "cpu")
  {}
#pragma stencil device(name)
  {}
}

#define ACCELERATE(size) _Pragma("stencil approx") for (int i = 0; i < size; i++)
#define SAME(x) x
// CHECK-LABEL: define {{.*}} @from_macros(
// CHECK: @__stencil_region_begin(i32 noundef 4,
// CHECK: @__stencil_region_end(
// CHECK: @__stencil_region_begin(i32 noundef 8,
// CHECK: @__stencil_region_end(
void from_macros(int n, float *a) {
  ACCELERATE(n) a[i] = 0;
  SAME(_Pragma("stencil independent") while (n--) a[n] = 1;)
}
