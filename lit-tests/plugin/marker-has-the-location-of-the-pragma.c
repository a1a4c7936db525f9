// RUN: %{marked} %s | FileCheck %s -DKIND=NoDebug
// RUN: %{marked} -g -gno-column-info %s | FileCheck %s -DKIND=FullDebug \
// RUN:   --implicit-check-not='name: "__stencil'

// CHECK: call {{.*}} @__stencil_region_begin({{.*}} !dbg [[PRAGMA:![0-9]+]]
// CHECK: emissionKind: [[KIND]]
void f(int n, float *a) {
  // CHECK: [[PRAGMA]] = !DILocation(line: [[@LINE+1]], column: 3,
  #pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = 0;
}
