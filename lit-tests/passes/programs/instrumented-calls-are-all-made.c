// RUN: %{compare} %s --targets spirv -finstrument-functions
#include "../Inputs/data.h"

int calls, out[N];

__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *callee, void *site) {
  calls++;
}

static int next(int value) {
  return value + 1;
}

int main(void) {
#pragma stencil
  for (int i = 0; i < N; i++)
    out[i] = next(i); /* warning: instrumented */
  printf("%d\n", calls);
}
