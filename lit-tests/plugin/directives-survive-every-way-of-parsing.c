/* DEFINE: %{strict} = -pedantic-errors -Weverything -Wno-missing-prototypes -Wno-unsafe-buffer-usage -Werror
   RUN: %{marked} -std=c89 %{strict} %s | FileCheck %s
   RUN: %{marked} -std=c23 %{strict} %s | FileCheck %s
   RUN: %{marked} -x c++ -std=c++98 %{strict} %s | FileCheck %s
   RUN: %{stencil} -E %s -o %t.i
   RUN: %{marked} %t.i | FileCheck %s
   RUN: %{stencil} -O2 -x c-header %s -o %t.pch
   RUN: echo 'double (*use)(int, double *) = f;' | %{marked} -include-pch %t.pch -x c - | FileCheck %s
   RUN: %{stencil} -c -o %t.o -Werror -fplugin-arg-stencil-strict %s
   RUN: %{marked} --target=riscv64-linux-gnu -Werror %s | not grep __stencil

   CHECK: call {{.*}}_alone(i32 noundef 4,
   CHECK: call {{.*}}_region_begin(
   CHECK: call {{.*}}_open(i32 noundef 0,
   CHECK: call {{.*}}_open(i32 noundef 2,
   CHECK: call {{.*}}_open(i32 noundef 3,
   CHECK: call {{.*}}_alone(i32 noundef 5,
*/
#define LEAVE _Pragma("stencil exit data(a[0 : n])")

static __inline__ double f(int n, double *a) {
  int i;
#pragma stencil enter data(a[0 : n])
  double s = 0;
#pragma stencil data(a[0 : n])
  {
    if (n)
#pragma stencil host(read : a[0])
      s = a[0];
  }
#pragma stencil host
#pragma unroll
  for (i = 0; i < 4; i++)
    s += a[i];
  LEAVE
  return s;
}

double g(double *a) {
  return f(4, a);
}
