// Several threads at once run a whole program against an instrumented runtime.
//
// RUN: %{in-new-folder}
// RUN: %{plain} -DWORKLOAD=plain -c %S/../Inputs/workload.c -o plain.o
// RUN: %{for-opencl} -DWORKLOAD=accelerated -c %S/../Inputs/workload.c -o accelerated.o
// RUN: %{plain} %{asan-runtime} %s plain.o accelerated.o -o with-asan
// RUN: %{plain} %{tsan-runtime} %s plain.o accelerated.o -o with-tsan
// RUN: llvm-nm with-asan with-tsan | not grep '__stencil_v[0-9]*_threads_run'
//
// DEFINE: %{run} = env STENCIL_THREADS=3 STENCIL_CACHES=2K,16K STENCIL_REPORT=1
// RUN: for app in ./with-asan ./with-tsan; do \
// RUN:   for setting in "" STENCIL_CHECK=1 STENCIL_DISABLE=workload.c:40; do \
// RUN:     %{run} STENCIL_DEVICE=cpu $setting $app 2>&1 | FileCheck %s -DDEVICE=cpu || exit; \
// RUN:   done; done
// The driver's own memory and threads are not ours to judge.
// RUN: %if pocl %{ %{run} STENCIL_DEVICE=opencl ASAN_OPTIONS=detect_leaks=0 ./with-asan 2>&1 | \
// RUN:   FileCheck %s -DDEVICE=opencl:0 %}
// CHECK: take_steps [[DEVICE]] 36

#include <pthread.h>
#include <stdint.h>

enum { THREADS = 3, ROUNDS = 3 };

uint64_t accelerated(void), plain(void);

static void *work(void *wrong) {
  for (int round = 0; round < ROUNDS; round++)
    *(int *)wrong |= accelerated() != plain();
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  int wrong[THREADS] = {0}, any = 0;
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, work, &wrong[i]) != 0)
      return 2;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    any |= wrong[i];
  }
  return any;
}
