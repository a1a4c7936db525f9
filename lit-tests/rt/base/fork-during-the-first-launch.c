// The fork comes while another thread asks for its stack, before the runtime has started.
//
// RUN: %{for-cpu} %s -o %t
// RUN: env STENCIL_DEVICE=cpu timeout -s KILL 60 %t

#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1000 };

static int array[N];
static sem_t is_asking, has_forked;
static int calls;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes) {
  (void)thread, (void)attributes;
  if (calls++ == 0) {
    sem_post(&is_asking);
    sem_wait(&has_forked);
  }
  return 1;
}

__attribute__((noinline)) static void *fill(void *unused) {
#pragma stencil
  for (int i = 0; i < N; i++)
    array[i] = i;
  return unused;
}

int main(void) {
  pthread_t thread;
  int wrong = 1;
  sem_init(&is_asking, 0, 0);
  sem_init(&has_forked, 0, 0);
  if (pthread_create(&thread, NULL, fill, NULL) != 0)
    return 2;
  sem_wait(&is_asking);
  if (fork() == 0) {
    fill(NULL);
    _exit(array[N - 1] != N - 1);
  }
  sem_post(&has_forked);
  wait(&wrong);
  pthread_join(thread, NULL);
  return wrong != 0;
}
