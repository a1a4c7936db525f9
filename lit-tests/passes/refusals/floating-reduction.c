// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

float reduce(int n, const float *a) {
  float total = 0, scale = 1;
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: sum in 'total' {{.*}} add reduction(+ : total){{.*}} [floating-reduction]
    total += a[i];

#pragma stencil reduction(+ : scale)
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: product in 'scale' {{.*}} add reduction(* : scale){{.*}} [floating-reduction]
    scale *= a[i];
  return total * scale;
}
