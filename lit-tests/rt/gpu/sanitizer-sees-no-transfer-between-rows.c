// The bytes between rows that were allocated one by one belong to AddressSanitizer.
//
// RUN: %{for-opencl} -fsanitize=address %s -o %t
// RUN: env ASAN_OPTIONS=detect_leaks=0 STENCIL_DEVICE=opencl STENCIL_REPORT=1 %t 2>&1 \
// RUN:   | FileCheck %s
// CHECK: add opencl:0 1

#include <stdlib.h>

enum { N = 40 };

__attribute__((noinline)) static void add(int **to, int **from) {
#pragma stencil
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      to[i][j] += from[i][j] + i + j;
}

int main(void) {
  static int *rows[2 * N];
  for (int i = 0; i < 2 * N; i++)
    rows[i * 7 % (2 * N)] = calloc(N, sizeof **rows);
  add(rows, rows + N);
  return rows[3][4] != 7;
}
