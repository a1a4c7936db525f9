// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

void to_a_sentinel(char *text) {
  // CHECK: :[[#@LINE+3]]:[[#]]: warning:
  // CHECK-SAME: its number of iterations is not known when it starts{{.*}} [uncounted]
#pragma stencil
  for (int i = 0; text[i]; i++)
    text[i] |= 32;
}

void endless(int *a) {
  // CHECK: :[[#@LINE+3]]:[[#]]: warning:
  // CHECK-SAME: it has no test that ends it{{.*}} [uncounted]
#pragma stencil
  for (long i = 0;; i++)
    a[i] = 0;
}
