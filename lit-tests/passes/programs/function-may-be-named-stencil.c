// Neither the function nor its static variables are taken for the passes' own markers.
// RUN: %{compare} %s --targets spirv -Wno-pass-failed
// RUN: %{compare} %s --targets spirv -DHOST
#include "../Inputs/data.h"

int a[N], length[N], calls;

#ifdef HOST
void stencil(void) {
  static int bound, read, output;
  calls = bound++ + read++ + output++;
#pragma stencil
  for (int i = 0; i < N; i++)
    for (int j = 0; j < length[i]; j++)
      a[i] += j;
}
#else
__attribute__((weak)) void stencil(void) {
  calls++;
}
#endif

int main(void) {
  fill(length, N, 8);
  stencil();
#ifndef HOST
#pragma stencil
  for (int i = 0; i < N; i++) {
    a[i] = i;
    stencil();
  }
#endif
  printf("%d\n", calls);
  show(a, sizeof a);
}
