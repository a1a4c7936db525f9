// Under a guard that fails, an inner loop's count wraps around. It must not be shared out.
// RUN: prlimit --cpu=30 %{compare} %s --targets spirv
#include "../Inputs/case.h"
KERNEL void guarded(int n, unsigned m, int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* parallel */
    if (m > 1 && i != 3)
      for (unsigned j = 1; j < m - 1; j++) a[i * (long)m + j] += i;
}
KERNEL int tested_last(int n, int m, int *a) {
  int j = 77;
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    if (m <= 0) continue;
    j = 0;
    do a[i * m + j] += j;
    while (++j != m);
  }
  return j;
}
int main(void) {
  int n = opaque(5000), *a = ints(n * 9);
  for (int m = 0; m < 10; m += 9) {
    AFTER(guarded(n, opaque(m), a), a, n * 9);
    AFTER(SHOW(tested_last(n, opaque(m), a)), a, n * 9);
  }
}
