// RUN: %{marked} -fopenmp -Wno-pass-failed %s | FileCheck %s
// RUN: %{stencil} -fopenmp -Wno-pass-failed -c -o %t.o %s

// CHECK-LABEL: define {{.*}} @computed_goto(
// CHECK: _open(i32 noundef 3, i32 noundef 0)
// CHECK: _close(
void computed_goto(void) {
  void *target = &&out;
#pragma stencil
  { goto *target; }
out:;
}

// CHECK-LABEL: define {{.*}} @tail_call(
// CHECK: _alone(i32 noundef 3, i32 noundef 0)
// CHECK: musttail
int tail_call(int n) {
#pragma stencil host
  __attribute__((musttail)) return tail_call(n);
}

// The thread that has the sections opens it, before the others start.
// CHECK-LABEL: define {{.*}} @openmp(
// CHECK: _open(i32 noundef 3, i32 noundef 0)
// CHECK: @__kmpc_fork_call(
// CHECK: _close(
// CHECK: _open(i32 noundef 3, i32 noundef 0)
// CHECK: @__kmpc_fork_call(
// CHECK: _close(
// CHECK: _region_begin(
// CHECK: _open(i32 noundef 3, i32 noundef 0)
// CHECK: @__kmpc_fork_call(
// CHECK: _close(
void openmp(int n, float *a) {
#pragma omp parallel
#pragma omp for
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma stencil
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma stencil
  {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
      a[i] = 0;
  }
}
