// RUN: %{diagnose} 2>&1 | FileCheck %s --implicit-check-not=warning:

#include <stdlib.h>

void external(int);
__attribute__((weak)) void replaceable(void) {}
__attribute__((target("avx2"))) static int wider(int x) {
  return x + 1;
}
static int factorial(int x) {
  return x ? x * factorial(x - 1) : 1;
}

void calls(int n, int *a, int (*pointer)(int)) {
#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it calls 'external', which may have side effects{{.*}} [call]
    external(i);

#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it calls through a pointer{{.*}} [call]
    a[i] = pointer(i);

#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it calls 'replaceable', which another file may replace{{.*}} [call]
    replaceable();

#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it calls 'wider', which {{.*}}compiled for another processor{{.*}} [call]
    a[i] = wider(i);

#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it calls 'factorial', which cannot be inlined{{.*}} [call]
    a[i] = factorial(i);

#pragma stencil
  for (int i = 0; i < n; i++)
    // CHECK: :[[#@LINE+2]]:[[#]]: warning:
    // CHECK-SAME: it has inline assembly{{.*}} [call]
    __asm__ volatile("nop");

#pragma stencil
  for (int i = 0; i < n; i++)
    if (a[i] < 0)
      // CHECK: :[[#@LINE+2]]:[[#]]: warning:
      // CHECK-SAME: it calls 'exit', which may have side effects; set a flag{{.*}} [call]
      exit(1);
}
