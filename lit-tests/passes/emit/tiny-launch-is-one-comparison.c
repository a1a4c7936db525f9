// RUN: %{stencil} -fplugin-arg-stencil-targets=none -O2 -fno-vectorize -fno-unroll-loops -S -emit-llvm %s -o - | FileCheck %s

// The function keeps its loop, and leaves all else to a copy.
// CHECK-LABEL: define {{.*}} @scale(
// CHECK-NOT:   alloca
// CHECK-NOT:   call {{[a-z0-9]+}} @__stencil
// CHECK-DAG:   load atomic i64, ptr @stencil.site
// CHECK-DAG:   tail call {{.*}} @scale.stencil{{[.0-9]*}}(
// CHECK-DAG:   fmul
// CHECK-NOT:   call {{[a-z0-9]+}} @__stencil
// CHECK:       {{^}}}
void scale(int n, double *x) {
#pragma stencil
  for (int i = 0; i < n; i++)
    x[i] *= 3;
}

// The loop around a site is there twice, and only one has tests.
// CHECK-LABEL: define {{.*}} @collect(
// CHECK-COUNT-2: mul {{.*}}, 77
// CHECK:       {{^}}}
int collect(int rows, int n, int *found, const int *in) {
  int count = 0;
#pragma stencil
  for (int row = 0; row < rows; row++) {
    int sum = 0;
    for (int k = 0; k < n; k++)
      sum += in[row + k] * 77;
    if (sum > 0)
      found[count++] = row;
  }
  return count;
}
