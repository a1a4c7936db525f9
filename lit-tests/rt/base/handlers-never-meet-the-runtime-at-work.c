// A handler that leaves by siglongjmp must find no lock held and the heap whole. So signals are
// blocked whenever the runtime allocates or locks, and are as the program had them afterwards.
//
// RUN: %{in-new-folder}
// RUN: %{for-opencl} -DWORKLOAD=accelerated -c %S/../Inputs/workload.c -o workload.o
// RUN: %{plain} %s workload.o -o app \
// RUN:   -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free \
// RUN:   -Wl,--wrap=pthread_mutex_lock,--wrap=fopen
// RUN: for setting in STENCIL_THREADS=1 STENCIL_THREADS=3 STENCIL_CACHES=2K,16K STENCIL_REPORT=1; do \
// RUN:   for device in auto cpu; do \
// RUN:     env $setting STENCIL_DEVICE=$device ./app | %{only} CHECK || exit; done; done
// RUN: %if pocl %{ env STENCIL_DEVICE=opencl ./app | %{only} CHECK %}
// CHECK: 0 of {{[1-9][0-9]*}} calls were exposed, and the mask is as before

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

uint64_t accelerated(void);

static atomic_int calls, exposed;

static bool is_blocked(int number) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  return sigismember(&mask, number);
}

static void note_call(void) {
  calls++;
  exposed += !is_blocked(SIGUSR1);
}

// NOLINTBEGIN(bugprone-macro-parentheses): they are lists
#define WATCHED(type, name, parameters, arguments)                                                 \
  type __real_##name parameters;                                                                   \
  type __wrap_##name parameters {                                                                  \
    note_call();                                                                                   \
    return __real_##name arguments;                                                                \
  }
// NOLINTEND(bugprone-macro-parentheses)
WATCHED(void *, malloc, (size_t size), (size))
WATCHED(void *, calloc, (size_t count, size_t size), (count, size))
WATCHED(void *, realloc, (void *old, size_t size), (old, size))
WATCHED(void *, aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WATCHED(int, pthread_mutex_lock, (pthread_mutex_t * mutex), (mutex))
WATCHED(FILE *, fopen, (const char *path, const char *mode), (path, mode))

void __real_free(void *memory);
void __wrap_free(void *memory) {
  if (memory)
    note_call();
  __real_free(memory);
}

static void ignore(int number) {
  (void)number;
}

int main(void) {
  sigset_t own;
  sigemptyset(&own);
  sigaddset(&own, SIGUSR2);
  pthread_sigmask(SIG_BLOCK, &own, NULL);
  signal(SIGUSR1, ignore);
  for (int round = 0; round < 3; round++)
    accelerated();
  printf("%d of %d calls were exposed, and the mask is %s\n", exposed, calls,
         is_blocked(SIGUSR2) && !is_blocked(SIGUSR1) && !is_blocked(SIGTERM) ? "as before"
                                                                             : "changed");
}
