// A local array has its assignments tracked, and the kernels copy them.
// RUN: %{compare} %s --targets spirv -g -fverify-intermediate-code
#include "../Inputs/data.h"

int k[N], out[N];

int main(void) {
  fill(k, N, 4);
#pragma stencil
  for (int i = 0; i < N; i++) { /* parallel */
    int choices[4] = {1, i};
    out[i] = choices[k[i]];
  }
  show(out, sizeof out);
}
