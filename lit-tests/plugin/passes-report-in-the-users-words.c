// DEFINE: %{build-it} = %{stencil} -fplugin-arg-stencil-targets=none -fno-caret-diagnostics -c %s -o %t.o
// RUN: %{build-it} 2>&1 | FileCheck %s -DKIND=warning --implicit-check-not=remark
// RUN: %{build-it} -O2 -g 2>&1 | FileCheck %s -DKIND=warning
// RUN: %{build-it} -save-temps=obj 2>&1 | FileCheck %s -DKIND=warning --implicit-check-not="could not"
// RUN: %{build-it} 2>&1 | FileCheck %s --check-prefix=MACRO
// RUN: not %{build-it} -fplugin-arg-stencil-strict 2>&1 | FileCheck %s -DKIND=error
// RUN: %{build-it} -Wno-pass-failed -Werror -Rpass=stencil 2>&1 | FileCheck %s --check-prefix=REMARK

// REMARK: users-words.c:{{[0-9]+:[0-9]+}}: remark: {{.*}} [-Rpass=stencil]
void parallel(int n, float *a) {
#pragma stencil
  for (int i = 0; i < n; i++)
    a[i] = 0;
}

// CHECK: users-words.c:{{[0-9]+:[0-9]+}}: [[KIND]]: {{.*}}heat[i - 1]
void recurrence(int n, float *heat) {
#pragma stencil
  for (int i = 1; i < n; i++)
    heat[i] = heat[i - /* west */ 1] * 0.5f;
}

#define CELL(i) cells[i]
// MACRO: users-words.c:{{[0-9]+:[0-9]+}}: warning: {{.*}}CELL(k - 1)
void through_a_macro(int n, float *cells) {
#pragma stencil
  for (int k = 1; k < n; k++)
    CELL(k) = CELL(k - 1) * 0.5f;
}
