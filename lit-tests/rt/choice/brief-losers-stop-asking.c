// By the program's own clock the original loop is brief, and wins. Then no further trial reads it.
// RUN: %{for-cpu} %s -lm -o %t
// RUN: env STENCIL_THREADS=1 %t | FileCheck %s
// CHECK: tried 1, tried again 0, right 1
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { COUNT = 4000, SHIFTS = 500, LAUNCHES = 100000, TICK = 500, SECOND = 1000000000 };

static atomic_long now;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int clock_gettime(clockid_t which, struct timespec *time) {
  (void)which;
  long nanoseconds = now += TICK;
  *time = (struct timespec){nanoseconds / SECOND, nanoseconds % SECOND};
  return 0;
}

static void add(int n, int *out, const int *in) {
#pragma stencil
  for (int i = 0; i < n; i++)
    out[i] += in[i];
}

int main(int argc, char **argv) {
  (void)argv;
  static int out[COUNT], in[COUNT + SHIFTS];
  for (int i = 0; i < COUNT + SHIFTS; i++)
    in[i] = 1;
  long early = 0;
  for (int launch = 0; launch < LAUNCHES; launch++) {
    add(COUNT / argc, out, in + launch % SHIFTS);
    if (launch == LAUNCHES / 4)
      early = now;
  }
  printf("tried %d, tried again %d, right %d\n", early > 0, now > early,
         out[COUNT - 1] == LAUNCHES);
}
