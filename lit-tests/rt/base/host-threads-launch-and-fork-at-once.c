// Threads of the program launch one nest at the same time, while another keeps forking.
//
// RUN: %{for-cpu} %s -o %t
// RUN: env STENCIL_DEVICE=cpu STENCIL_THREADS=3 STENCIL_REPORT=1 %t 2>&1 | FileCheck %s
// CHECK: advance cpu 900 90000000

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 3, STEPS = 300, FORKS = 30, N = 100000 };

static int arrays[THREADS + 1][N];

__attribute__((noinline)) static void advance(int *array) {
#pragma stencil
  for (int i = 0; i < N; i++)
    array[i] += i;
}

static int is_wrong(const int *array, int steps) {
  for (int i = 0; i < N; i++)
    if (array[i] != steps * i)
      return 1;
  return 0;
}

static void *take_steps(void *array) {
  for (int step = 0; step < STEPS; step++)
    advance(array);
  return NULL;
}

int main(void) {
  pthread_t threads[THREADS];
  int wrong = 0;
  for (int i = 0; i < THREADS; i++)
    if (pthread_create(&threads[i], NULL, take_steps, arrays[i]) != 0)
      return 2;
  for (int i = 0; i < FORKS && !wrong; i++) {
    if (fork() == 0) {
      alarm(60);
      advance(arrays[THREADS]);
      _exit(is_wrong(arrays[THREADS], 1));
    }
    wait(&wrong);
  }
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
    wrong |= is_wrong(arrays[i], STEPS);
  }
  return wrong != 0;
}
