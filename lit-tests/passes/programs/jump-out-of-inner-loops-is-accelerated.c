// RUN: %{compare} %s --targets spirv
#include "../Inputs/data.h"

int a[N + 40], length[N], out[N];

static int find(const int *from, int count) {
  for (int j = 0; j < count; j++)
    for (int q = 0; q < j; q++)
      if (from[q + j] > 90)
        return q;
  return -1;
}

int main(void) {
  fill(a, N + 40, 100);
  fill(length, N, 16);
#pragma stencil
  for (int i = 0; i < N; i++) { /* parallel */
    for (int j = 0; j < length[i]; j++)
      for (int q = 0; q < j; q++) {
        if (a[i + q] > 90)
          goto next;
        out[i] += q;
      }
    out[i] *= 2;
  next:;
  }
#pragma stencil
  for (int i = 0; i < N; i++) /* parallel */
    out[i] += find(a + i, length[i]);
  show(out, sizeof out);
}
