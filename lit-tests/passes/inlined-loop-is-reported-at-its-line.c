// A loop that is inlined into a function with more features is still spoken of where it is written,
// and the trial of the inliner adds no remarks of its own.
// RUN: %{diagnose} -Rpass=stencil 2>&1 | FileCheck %s --implicit-check-not=.c:
// RUN: %{diagnose} -w -Rpass=inline 2>&1 | not grep "'update' inlined"

static void update(int n, float *a) {
#pragma stencil
  for (int i = 1; i < n; i++)
    // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}} warning: {{.*}} the read of 'a[i - 1]' depends on
    a[i] = a[i - 1] * 3 + 1;
#pragma stencil
  // CHECK-DAG: .c:[[#@LINE+1]]:{{.*}} remark: nest accelerated
  for (int i = 0; i < n; i++)
    a[i] = a[i] * 3 + 1;
}

__attribute__((target("avx2,fma"))) void dispatched(int n, float *a) {
  update(n, a);
}
