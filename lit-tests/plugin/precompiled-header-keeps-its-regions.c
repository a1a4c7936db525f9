// RUN: %{stencil} -O2 -x c-header %S/Inputs/clear.h -o %t.pch
// RUN: %{marked} -include-pch %t.pch %s | FileCheck %s --implicit-check-not='call {{.*}}_begin('

#if __STENCIL__ != 1
#error
#endif

// CHECK: define {{.*}} @clear(
// CHECK: call {{.*}} @__stencil_region_begin(i32 noundef 1, {{.*}}, i32 noundef 8)
void f(float *a) {
  clear(100, a);
}
