// RUN: %{marked} --target=riscv64-linux-gnu -Xclang -verify %s | FileCheck %s
// RUN: %{marked} --target=x86_64-apple-darwin -Xclang -verify %s | FileCheck %s
// RUN: %{marked} -m32 -Xclang -verify %s | FileCheck %s
// RUN: %{marked} -mx32 -Xclang -verify %s | FileCheck %s

// CHECK-NOT: __stencil_region
// CHECK: store float
// CHECK-NOT: __stencil_region
void f(int n, float *a) {
#pragma stencil // expected-warning {{this region is not accelerated: the host is not x86-64 Linux}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
}
