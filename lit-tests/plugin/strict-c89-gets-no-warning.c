/* RUN: %{marked} -std=c89 -pedantic-errors -Weverything -Wno-missing-prototypes -Wno-unsafe-buffer-usage -Werror %s | FileCheck %s
   RUN: %{marked} -std=c23 -pedantic-errors -Weverything -Wno-missing-prototypes -Wno-unsafe-buffer-usage -Werror %s | FileCheck %s
   CHECK-COUNT-2: call {{.*}} @__stencil_region_begin(
*/
double f(int n, double *a, int only_in_clause) {
  int i;
  double s = 0;
#pragma stencil reduction(+ : s, a[0 : n]) if(only_in_clause) tile(4) device("cpu")
  for (i = 0; i < n; i++)
    s += a[i];
  if (n)
#pragma stencil
#pragma unroll
    for (i = 0; i < 4; i++)
      s += a[i];
  return s;
}
