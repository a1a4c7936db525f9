// RUN: %{compare} %s --targets spirv
#include "../Inputs/data.h"

int values[N];

static void sweep(int *a, int n, int step) {
#pragma stencil
  for (int *p = a + n; p > a;) /* parallel */
    *--p += 1;
#pragma stencil
  for (int *p = a + n; p >= a + 1; p--) /* parallel */
    *p *= 3;
#pragma stencil
  for (int i = n; i > 0; i -= step) /* parallel */
    a[i] += 5;
#pragma stencil
  for (unsigned i = 0; i < n; i += step) /* parallel */
    a[i] *= 7;
#pragma stencil
  for (int *p = a; p < a + n - step; p += step) /* parallel */
    *p += 11;
  show(values, sizeof values);
}

int main(void) {
  sweep(values, N - 1, 3);
  sweep(values, 7, 7);
  sweep(values, 0, 2);
}
