// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void permute(int n, const int *to, const float *in, float *out) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: the subscript of 'out[to[i]]' comes from data{{.*}}'independent'{{.*}} [scatter]
    out[to[i]] = in[i];
}
