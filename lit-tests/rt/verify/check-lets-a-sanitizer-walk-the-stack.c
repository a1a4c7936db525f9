// A sanitizer's malloc follows the frame pointer, which in optimised code may point at an array on
// the stack. That is no read of the program's, wherever in a page the array starts.
// RUN: %{for-cpu} -DWORKLOAD=accelerated -c %S/../Inputs/workload.c -o %t.o
// RUN: %{plain} -c %s -o %t.main.o
// RUN: %{plain} %{asan-runtime} %t.main.o %t.o -o %t
// RUN: env STENCIL_CHECK=1 STENCIL_DEVICE=cpu STENCIL_THREADS=1 %t

#include <stdint.h>

uint64_t accelerated(void);

__attribute__((noinline)) static uint64_t run_below(int bytes) {
  volatile char gap[bytes];
  gap[0] = 0;
  return accelerated() + gap[0];
}

int main(void) {
  uint64_t wanted = accelerated();
  for (int bytes = 16; bytes <= 4096; bytes += 16)
    if (run_below(bytes) != wanted)
      return 1;
}
