// Work arrays inside a loop fit on a worker if they fit on the caller: a thread with a large stack,
// a coroutine with one, or the main thread with none of its own.
// RUN: %{compare} %s --targets none
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none %s -o %t
// RUN: ulimit -s unlimited 2> /dev/null; env STENCIL_THREADS=3 %t main | FileCheck %s
// CHECK: a {{[0-9a-f]+}}
#include "../Inputs/case.h"
#include <pthread.h>
#include <sys/resource.h>
#include <ucontext.h>
enum { N = 24, LONG = 1500000, STACK = 64 << 20 };
static double *a;
__thread char large_variable[7 << 20]; // which glibc takes out of each thread's stack
KERNEL void variable(int m, double *a) {
#pragma stencil
  for (int i = 0; i < N; i++) { /* threads */
    double work[m], sum = 0;
    for (int j = 0; j < m; j++) work[j] = a[i] * j;
    for (int j = m - 1; j >= 0; j -= 1000) sum += work[j];
    a[i] = sum;
  }
}
KERNEL void fixed(int m, double *a) {
#pragma stencil
  for (int i = 0; i < N; i++) { /* threads */
    double work[LONG / 12], sum = 0;
    for (int j = 0; j < m; j++) work[j] = a[i] * j;
    for (int j = m - 1; j >= 0; j -= 1000) sum += work[j];
    a[i] = sum;
  }
}
static void solve(void) { variable(opaque(LONG), a), fixed(opaque(LONG / 12), a), DIGEST(a, N); }
static void *start(void *unused) { return solve(), unused; }
int main(int argc, char **argv) {
  struct rlimit limit;
  a = doubles(N);
  large_variable[opaque(5)] = 1;
  if (argc > 1 && getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur > STACK) solve();
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK);
  pthread_create(&thread, &attributes, start, 0);
  pthread_join(thread, 0);
  ucontext_t here, there;
  getcontext(&there);
  there.uc_stack = (stack_t){.ss_sp = malloc(STACK), .ss_size = STACK}, there.uc_link = &here;
  makecontext(&there, solve, 0);
  swapcontext(&here, &there);
}
