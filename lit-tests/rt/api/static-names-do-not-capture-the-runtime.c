// A file that includes no header may use the names of libc, and of the runtime, for itself.
//
// RUN: %{in-new-folder}
// DEFINE: %{runs} = %s -o app && env STENCIL_THREADS=2 STENCIL_REPORT=1 ./app 2>&1 | FileCheck %s
// RUN: %{for-cpu} -fno-builtin %{runs}
// RUN: %{for-cpu} -fno-builtin -O0 %{runs}
// RUN: %{for-cpu} -fno-builtin -fno-integrated-as %{runs}
// RUN: %{for-cpu} -fno-builtin -flto -fuse-ld=lld %{runs}
// CHECK: main cpu 1 1048576

enum { N = 1 << 20 };

static volatile int stderr, settings, pool;

#define COUNTS_CALLS(name)                                                                         \
  __attribute__((noinline)) static void name(void) {                                               \
    stderr++;                                                                                      \
  }
COUNTS_CALLS(getenv)
COUNTS_CALLS(syscall)
COUNTS_CALLS(atexit)
COUNTS_CALLS(fclose)
COUNTS_CALLS(clock_gettime)
COUNTS_CALLS(cpu_run)

int numbers[N];

int main(void) {
  getenv();
  syscall();
  atexit();
  fclose();
  clock_gettime();
  cpu_run();
#pragma stencil
  for (int i = 0; i < N; i++)
    numbers[i] = i;
  return stderr != 6 || settings != 0 || pool != 0 || numbers[N - 1] != N - 1;
}
