// The whole runtime, and a driver, can be called from the smallest stack that a thread may have and
// from a coroutine's. Less than 4 KiB of that stack are used, and what takes its place is freed.
//
// RUN: %{in-new-folder}
// RUN: %{for-opencl} %s -Wl,-z,now -o app
// RUN: env STENCIL_THREADS=3 STENCIL_CACHES=2K,16K STENCIL_REPORT=1 ./app 2>&1 | FileCheck %s -DDEVICE=cpu
// RUN: %if pocl %{ env STENCIL_DEVICE=opencl STENCIL_REPORT=1 ./app 2>&1 | FileCheck %s -DDEVICE=opencl:0 %}
// CHECK: sweep [[DEVICE]] 21 {{.*}}

#include "../Inputs/process.h"
#include "../Inputs/sweep.h"

#include <limits.h>
#include <pthread.h>
#include <ucontext.h>

enum { THREADS = 20, SMALL = 4096, UNUSED = 0x5a, SPARE_KIB = 8192 };
static int wrong;

static void run(void) {
  static unsigned salt;
  wrong |= !sweep_is_right(LARGE / 4, ++salt);
}

static void *run_thread(void *unused) {
  run();
  return unused;
}

static long run_threads(int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  for (pthread_t thread; count--; pthread_join(thread, NULL))
    if (pthread_create(&thread, &attributes, run_thread, NULL) != 0)
      exit(2);
  return status_of("/proc/self/status", "VmSize:");
}

static size_t measure_coroutine(void) {
  static unsigned char stack[1 << 16];
  ucontext_t caller, coroutine;
  memset(stack, UNUSED, sizeof stack);
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, run, 0);
  swapcontext(&caller, &coroutine);
  size_t unused = 0;
  while (stack[unused] == UNUSED)
    unused++;
  return sizeof stack - unused;
}

int main(void) {
  long before = run_threads(2), growth = run_threads(THREADS - 2) - before;
  size_t used = measure_coroutine();
  printf("%zu bytes of the stack were used, and the process grew by %ld KiB\n", used, growth);
  return wrong || used > SMALL || growth >= (long)(THREADS - 2) * SPARE_KIB;
}
