// The report goes to the folder of the first launch, and gives the reason of the largest fallback.
//
// RUN: %{in-new-folder} && mkdir elsewhere
// RUN: %{for-cpu} %s -o app
// RUN: env STENCIL_REPORT=report.json ./app
// RUN: ls elsewhere | count 0
// RUN: FileCheck %s --input-file=report.json
// CHECK: "function": "add", "device": "serial", "launches": 3,
// CHECK-SAME: "reason": "the write to 'to[i]' may overlap the read of 'from[i]'"

#include <stdlib.h>
#include <unistd.h>

enum { N = 1 << 20 };
static int numbers[N + 1];

__attribute__((noinline)) void add(int *to, const int *from, int count) {
#pragma stencil
  for (int i = 0; i < count; i++)
    to[i] = from[i] + 1;
}

int main(void) {
  add(numbers + 1, numbers, 4);
  if (chdir("elsewhere") != 0)
    return 2;
  setenv("STENCIL_REPORT", "other.json", 1);
  add(numbers + 1, numbers, N);
  add(numbers + 1, numbers, 4);
  return numbers[N] != N;
}
