// RUN: %{for-cpu} %s -lm -o %t
// RUN: %{plain} %s -lm -o %t.plain
// RUN: %t.plain > %t.expected
// RUN: sort -u %t.expected | count 4
// RUN: env STENCIL_THREADS=3 STENCIL_REPORT=1 %t 2>&1 > %t.output | FileCheck %s
// RUN: diff %t.expected %t.output
// CHECK: divide cpu 5

#include <fenv.h>
#include <stdio.h>
#include <xmmintrin.h>

enum { N = 1 << 20 };

static union {
  float value;
  unsigned bits;
} results[N];

__attribute__((noinline)) static void divide(float tiny) {
#pragma stencil
  for (int i = 0; i < N; i++)
    results[i].value = tiny / (float)(i + 3);
  unsigned hash = 0;
  for (int i = 0; i < N; i++)
    hash = hash * 31 + results[i].bits;
  printf("%x\n", hash);
}

int main(void) {
  static volatile float tiny = 0x1p-107f;
  divide(tiny);
  fesetround(FE_UPWARD);
  divide(tiny);
  fesetround(FE_DOWNWARD);
  divide(tiny);
  fesetround(FE_TONEAREST);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  divide(tiny);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
  divide(tiny);
}
