// Once `&&` or `||` is decided, its right side would fault.
// RUN: %{compare} %s --targets spirv -Wno-pass-failed
#include "../Inputs/data.h"

int divisor[N] = {1}, *rows[N] = {divisor};

int main(void) {
  int any = 0, found = 0, all = 1, *few = calloc(10, sizeof *few);
#pragma stencil
  for (int i = 0; i < N; i++)
    any = any || 100 / divisor[i];
#pragma stencil
  for (int i = 0; i < N; i++)
    found = found || *rows[i];
#pragma stencil
  for (long i = 0; i < N; i++)
    all = all && few[i * 1000];
  int within = 7;
#pragma stencil
  for (int i = 1; i < N; i++) /* parallel */
    within = within && divisor[i] < 2 && divisor[i - 1] < 2;
  printf("%d %d %d %d\n", any, found, all, within);
  free(few);
}
