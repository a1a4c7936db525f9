// RUN: %{marked} -fopenmp -Xclang -verify %s | FileCheck %s
// RUN: %{marked} -Werror %s | FileCheck %s --check-prefix=OFF

// OFF-COUNT-6: call {{.*}} @__stencil_region_begin(

// CHECK: define {{.*}} @owned(
// CHECK-NOT: __stencil_region
void owned(int n, float (*a)[8]) {
#pragma stencil // expected-warning {{it has its own OpenMP directive, and stays OpenMP's}}
#pragma omp parallel for // expected-note {{the cause is here}}
  for (int i = 0; i < n; i++)
    a[i][0] = 0;
#pragma omp parallel for // expected-note {{the cause is here}}
#pragma stencil // expected-warning {{it has its own OpenMP directive}}
  for (int i = 0; i < n; i++)
    a[i][0] = 0;
#pragma omp parallel for collapse(2) // expected-note {{the cause is here}}
  for (int i = 0; i < n; i++)
#pragma stencil // expected-warning {{it has its own OpenMP directive}}
    for (int j = 0; j < 8; j++)
      a[i][j] = 0;
}

// CHECK: define {{.*}} @inside_a_region(
// CHECK: call {{.*}} @__stencil_region_begin(
// CHECK: call {{.*}} @__kmpc_fork_call(
void inside_a_region(int n, float *a) {
#pragma stencil
  for (int t = 0; t < n; t++) {
#pragma omp parallel for // expected-warning {{this loop has its own OpenMP directive, and stays OpenMP's}}
    for (int i = 0; i < n; i++)
      a[i] = 0;
  }
}

// CHECK: define {{.*}} @on_each_thread.omp_outlined(
// CHECK: call {{.*}} @__stencil_region_begin(i32 noundef 3,
// CHECK: define {{.*}} @on_each_thread.omp_outlined.{{[0-9]+}}(
// CHECK: call {{.*}} @__stencil_region_begin(i32 noundef 1,
void on_each_thread(int n, int only_in_clause, char **names, float (*a)[8]) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
#pragma stencil if(only_in_clause) device(names[i])
    for (int j = 0; j < 8; j++)
      a[i][j] = 0;
#pragma omp parallel
#pragma stencil if(only_in_clause)
  for (int j = 0; j < 8; j++)
    a[0][j] = 0;
}
