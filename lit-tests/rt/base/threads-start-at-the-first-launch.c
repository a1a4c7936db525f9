// RUN: %{for-cpu} %s -Wl,--wrap=pthread_create,--wrap=dlopen -o %t
// RUN: llvm-readelf --dynamic %t | grep NEEDED | %{only} LIBRARIES
// LIBRARIES: {{.*}} [libc.so.6]
// LIBRARIES: {{.*}} [ld-linux-x86-64.so.2]
//
// RUN: for count in 1 2 7; do \
// RUN:   env STENCIL_THREADS=$count %t | FileCheck %s -D#THREADS=$count || exit; done
// RUN: env STENCIL_THREADS=7 STENCIL_DEVICE=serial %t | FileCheck %s -D#THREADS=1
// CHECK:      at the start: 1 threads, 0 libraries
// CHECK-NEXT: after tiny work: 1 threads, 0 libraries
// CHECK-NEXT: after large work: [[#THREADS]] threads, 0 libraries
//
// The default follows the affinity mask.
// RUN: env ONE_CORE=1 %t | FileCheck %s -D#THREADS=1
// RUN: env ONE_CORE=1 STENCIL_THREADS= %t | FileCheck %s -D#THREADS=1
// RUN: env ONE_CORE=1 STENCIL_THREADS=3 %t | FileCheck %s -D#THREADS=3
//
// RUN: env REFUSE_THREADS=1 STENCIL_THREADS=1024 %t | FileCheck %s -D#THREADS=1
//
// RUN: for count in 0 -1 1025 two 2x 2.5 99999999999999999999; do \
// RUN:   env STENCIL_THREADS=$count not %t 2>&1 > /dev/null | %{only} BAD -DTEXT=$count || exit; \
// RUN: done
// BAD: stencil: STENCIL_THREADS is '[[TEXT]]', but must be a number from 1 to 1024
//
// RUN: for sizes in 1M 0,1M 1M, 1M,2G -1,5 1M,2M,3M 9999999999M,1; do \
// RUN:   env STENCIL_CACHES=$sizes not %t 2>&1 > /dev/null | %{only} SIZES -DTEXT=$sizes || exit; \
// RUN: done
// SIZES: stencil: STENCIL_CACHES is '[[TEXT]]', but must be two sizes, as in 512K,32M
//
// What the program printed before the error is not lost.
// RUN: env STENCIL_THREADS=0 not %t 2> /dev/null | %{only} FLUSHED
// FLUSHED: at the start: {{.*}}

#include "../Inputs/sweep.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

static volatile int threads = 1, libraries;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
void *__real_dlopen(const char *file, int flags);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
  if (getenv("REFUSE_THREADS"))
    return EAGAIN;
  threads++;
  return __real_pthread_create(thread, attributes, start, argument);
}

void *__wrap_dlopen(const char *file, int flags) {
  libraries++;
  return __real_dlopen(file, flags);
}

static void show(const char *when) {
  printf("%s: %d threads, %d libraries\n", when, threads, libraries);
}

int main(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  if (getenv("ONE_CORE") && sched_setaffinity(0, sizeof one, &one) != 0)
    return 2;
  show("at the start");
  bool right = sweep_is_right(10, 3);
  show("after tiny work");
  right &= sweep_is_right(LARGE, 5);
  show("after large work");
  return right ? 0 : 2;
}
