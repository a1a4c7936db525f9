// Under a guard that fails, an inner loop's count wraps around. It must be neither shared out nor
// inspected.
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
KERNEL void beside_another(int n, int m, int *b, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) { /* parallel */
    b[i * 9] = i;
    int j = 3;
    if (j < m) do b[i * 9 + j] = a[i * 9 + (j + 1) % m];
    while (++j < m);
  }
}
KERNEL void never_chosen(int n, unsigned m, int from, int *b, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: count is too large */
    if (i >= from)
      for (unsigned j = 1; j < m - 1; j++) b[i * (long)m + j] += a[j % 5];
}
KERNEL void short_rows(int n, const unsigned *length, const int *wanted, int *b, const int *a) {
#pragma stencil
  for (int i = 0; i < n; i++) /* serial: count is too large */
    if (wanted[i])
      for (unsigned j = 1; j < length[i] - 1; j++) b[i * 9L + j] += a[j % 5];
}
int main(void) {
  int n = opaque(5000), *a = ints(n * 9), *b = ints(n * 9);
  for (int m = 0; m < 10; m += 9) {
    AFTER(guarded(n, opaque(m), a), a, n * 9);
    AFTER(SHOW(tested_last(n, opaque(m), a)), a, n * 9);
    AFTER(beside_another(n, opaque(m), b, a), b, n * 9);
    AFTER(never_chosen(n, opaque(m), m ? 7 : n, b, a), b, n * 9);
  }
  int *length = indices(n, 9);
  AFTER(short_rows(n, (unsigned *)length, memcpy(ints(n), length, n * sizeof *length), b, a), b, n * 9);
}
