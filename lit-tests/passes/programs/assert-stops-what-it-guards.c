// The program ends with the assert's message, not with the fault that would follow it.
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -Wno-pass-failed %s -o %t
// RUN: env STENCIL_DEVICE=cpu not --crash %t 2>&1 | FileCheck %s --check-prefix=DIVISION
// RUN: env STENCIL_DEVICE=cpu not --crash %t index 2>&1 | FileCheck %s --check-prefix=INDEX
#include "../Inputs/data.h"
#include <assert.h>

int a[N], out[N];
float x[N];

// DIVISION: Assertion `a[i] != 0' failed
void divide(void) {
#pragma stencil
  for (int i = 0; i < N; i++) {
    assert(a[i] != 0);
    a[i] = 1000 / a[i];
  }
}

// INDEX: Assertion `x[i] < 200' failed
void look_up(const int *table) {
#pragma stencil
  for (int i = 0; i < N; i++) {
    assert(x[i] < 200);
    out[i] = table[(int)x[i]];
  }
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++) {
    a[i] = i != 500;
    x[i] = i == 500 ? 1e9f : 1;
  }
  if (argc > 1)
    look_up(a);
  else
    divide();
}
