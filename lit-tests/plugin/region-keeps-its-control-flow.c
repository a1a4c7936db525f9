// The markers here only print, so the output shows each way into and out of a region.
// RUN: %{marked} -Wall -Wextra -Werror %s > %t.ll
// RUN: clang -w %t.ll %S/Inputs/print-markers.c -o %t
// RUN: %t | FileCheck %s --match-full-lines
// RUN: %{stencil} -E %s -o %t.i && %{marked} %t.i > %t.ll
// RUN: clang -w %t.ll %S/Inputs/print-markers.c -o %t
// RUN: %t | FileCheck %s --match-full-lines

#include <stdio.h>

static int leave_by_return(void) {
#pragma stencil
  for (int i = 0;; i++)
    if (i == 3)
      return i;
}

int main(int argc, char **argv) {
  (void)argv;
  int i = 0;
// CHECK: (for)(while)(do)(block)
#pragma stencil
  for (i = 0; i < 1; i++)
    printf("for");
#pragma stencil
  while (i--)
    printf("while");
#pragma stencil
  do
    printf("do");
  while (0);
#pragma stencil
  { printf("block"); }

  // `break` and `continue` in a block belong to the loop around it.
  // CHECK-NEXT: ()(1).()
  puts("");
  for (i = 0; i < 9; i++) {
#pragma stencil
    {
      if (i == 0)
        continue;
      if (i == 2)
        break;
      printf("%d", i);
    }
    printf(".");
  }

  // CHECK-NEXT: ()3()out
  puts("");
  printf("%d", leave_by_return());
#pragma stencil
  for (;;)
    goto out;
out:
  puts("out");

  // CHECK-NEXT: else(case)
  if (argc > 5)
#pragma stencil
    for (;;)
      printf("never");
  else
    printf("else");
  switch (argc) {
  case 1:
#pragma stencil
  { printf("case"); }
  }

  // CHECK-NEXT: ((0)(1))((stacked))
  puts("");
#pragma stencil
  for (i = 0; i < 2; i++)
#pragma stencil
    for (int j = i; j <= i; j++)
      printf("%d", j);
#pragma stencil approx
#pragma stencil tile(2)
  { printf("stacked"); }

  // CHECK-NEXT: (hint)else(label)
  puts("");
#pragma stencil
#pragma unroll
  for (i = 0; i < 1; i++)
    printf("hint");
  if (argc > 5)
#pragma stencil
#pragma clang loop vectorize(disable)
    for (;;)
      printf("never");
  else
    printf("else");
  goto label;
label:
#pragma stencil
  { printf("label"); }
  puts("");
}
