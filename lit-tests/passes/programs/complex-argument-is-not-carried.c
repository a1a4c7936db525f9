// Clang packs a float complex argument into a vector that outlives the iteration.
// RUN: %{compare} %s --targets spirv
#include "../Inputs/data.h"
#include <complex.h>

float roots[N];

int main(void) {
#pragma stencil
  for (int i = 0; i < N; i++) /* threads */
    roots[i] = cimagf(csqrtf(i + I));
  show(roots, sizeof roots);
}
