// A kernel and its original loop are made to disagree by a `cbrt` that gives the truth at first,
// and is off by some error once the kernel has called it for the last time. It is in a library
// with the name of Intel's libm, or no kernel would call it.
//
// RUN: mkdir -p %t.libraries
// RUN: %{plain} -shared -fPIC %S/../Inputs/spoilt-cbrt.c -o %t.libraries/libimf.so
// RUN: %{for-cpu} %s %t.libraries/libimf.so -lm -o %t
// DEFINE: %{checked} = env STENCIL_CHECK=1 STENCIL_THREADS=1
// RUN: %{checked} STENCIL_REPORT=1 %t NONE 2>&1 | FileCheck %s --check-prefix NONE
// NONE-COUNT-7: main cpu 1
// RUN: for kind in ARRAY MEMBER ROW SCALAR CELL; do \
// RUN:   %{checked} not %t $kind 2>&1 | %{only} $kind && %t $kind || exit; done
// RUN: %{checked} %t ROUGHLY 1e-12
// RUN: %{checked} not %t ROUGHLY 1 2>&1 | %{only} ROUGHLY
// RUN: %{checked} %t SUM 1e-12
// RUN: %{checked} not %t SUM 1 2>&1 | %{only} SUM

#include <math.h>
#include <stdlib.h>

enum { N = 100, SPOILT = 42 };
void spoil_if(const char *kind, char **argv);

double field[N], peak;
struct {
  int number;
  float weight;
} items[N];

int main(int argc, char **argv) {
  (void)argc;
  spoil_if("ARRAY", argv);
  // ARRAY: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: element 43 of 'field' is 42 on cpu, but 42.5 after the original loop
#pragma stencil
  for (int i = 1; i < N; i++)
    field[i] = cbrt(i - 1);

  spoil_if("MEMBER", argv);
  // MEMBER: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: byte 340 of 'items' is 42 on cpu, but 42.5 after the original loop
#pragma stencil
  for (int i = 0; i < N; i++)
    if (field[i] > 3)
      items[i].weight = (float)cbrt(i);

  short **rows = malloc(10 * sizeof *rows);
  for (int i = 0; i < 10; i++)
    rows[i] = malloc(100 + (size_t)(i * i) * 16);
  spoil_if("ROW", argv);
  // ROW: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: element 2 of row 4 of 'rows' is 84 on cpu, but 85 after the original loop
#pragma stencil
  for (int i = 1; i < 10; i++)
    for (int j = 0; j < 10; j++)
      rows[i][j] = (short)(2 * cbrt(10 * i + j));

  spoil_if("SCALAR", argv);
  int total = 0;
  // SCALAR: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'total' is 9900 on cpu, but 9901 after the original loop
#pragma stencil
  for (int i = 0; i < N; i++)
    total += (int)(2 * cbrt(i));

  spoil_if("CELL", argv);
  // CELL: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'peak' is 42 on cpu, but 42.5 after the original loop
#pragma stencil
  for (int i = 0; i <= SPOILT; i++) {
    double value = cbrt(i);
    if (value > peak)
      peak = value;
  }

  spoil_if("ROUGHLY", argv);
  // ROUGHLY: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: element 0 of 'field' is 42 on cpu, but 43 after the original loop
#pragma stencil approx
  for (int i = 0; i < 1 + (total < 0); i++)
    field[i] = cbrt(i + SPOILT);

  spoil_if("SUM", argv);
  double sum = 0;
  // SUM: stencil: {{.*}}.c:[[@LINE+2]]: check failed in main: 'sum' is 4950 on cpu, but 4951 after the original loop
#pragma stencil reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += cbrt(i);
  return total < 0 || sum < 0;
}
