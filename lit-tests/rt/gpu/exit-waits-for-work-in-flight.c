// Under `data` nothing waits for the launches, and the driver's own exit handlers would run beside
// them.
//
// RUN: %{for-opencl} %s -o %t
// RUN: env STENCIL_DEVICE=opencl %t
// RUN: env STENCIL_DEVICE=opencl STENCIL_REPORT=%t.json %t
// RUN: %{rows} %t.json launches bytes_to_host kernel_seconds | FileCheck %s
// CHECK: main opencl:0 20 0 True

#include <stdlib.h>

enum { N = 1 << 20 };

static float values[N];

int main(void) {
#pragma stencil data(values[0 : N])
  {
    for (int step = 20; step > 0; step--)
      for (int i = 0; i < N / step; i++)
        values[i] = values[i] * 0.5f + (float)step;
    exit(0);
  }
}
