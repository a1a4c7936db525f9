// Output while launches wait: a closed pipe still kills, a full one keeps no handler waiting, the
// program's own function sees current data, and so does a thread that reads the pipe.
// RUN: %{stencil} -O2 -fplugin-arg-stencil-targets=none -DMAIN -c %s -o %t.o
// RUN: %{stencil} -O2 -fno-builtin %s %t.o -o %t
// RUN: %{stencil} -O2 -fno-builtin -static %s %t.o -o %t.static
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_CACHES=2K,16K
// RUN: %{run} %t | FileCheck %s
// RUN: %{run} %t.static | FileCheck %s
// CHECK: killed by SIGPIPE: 1
// CHECK-NEXT: the handler saw whole steps: 1
// CHECK-NEXT: stale values: 0 0
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 20000, STEPS = 30 };
extern int grid[N], stale_in_rand;

#ifndef MAIN
int rand(void) {
  static int calls;
  return stale_in_rand += grid[N / 2] != ++calls;
}
#else
int grid[N], stale_in_rand, stale_in_thread, ends[2];
static sigjmp_buf back;
static char text[1 << 20];

static void prints(FILE *file, size_t size) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < N; i++)
      grid[i]++;
    fwrite(text, 1, size, file);
    if (fflush(file))
      _exit(0);
  }
}

static void leave(int number) {
  siglongjmp(back, number);
}

static void *reads(void *unused) {
  for (int t = 1; t <= STEPS; t++)
    for (size_t got = 0; got < sizeof text;) {
      static char buffer[sizeof text];
      int is_first = got == 0;
      got += read(ends[0], buffer, is_first ? 1 : sizeof text - got);
      stale_in_thread += is_first && grid[N / 2] != STEPS + 1 + t; // the writer is still blocked
    }
  return unused;
}

int main(void) {
#pragma stencil
  for (int t = 0; t < STEPS; t++) {
    for (int i = 0; i < N; i++)
      grid[i]++;
    rand();
  }

  int status;
  pipe(ends), close(ends[0]), signal(SIGPIPE, SIG_DFL);
  if (fork() == 0)
    prints(fdopen(ends[1], "w"), 1), _exit(0);
  wait(&status);
  printf("killed by SIGPIPE: %d\n", WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE);

  pipe(ends), signal(SIGALRM, leave);
  if (!sigsetjmp(back, 1))
    ualarm(500000, 0), prints(fdopen(ends[1], "w"), sizeof text);
  printf("the handler saw whole steps: %d\n", grid[0] == STEPS + 1 && grid[N - 1] == STEPS + 1);

  pthread_t thread;
  pipe(ends), signal(SIGALRM, SIG_DFL);
  pthread_create(&thread, NULL, reads, NULL);
  prints(fdopen(ends[1], "w"), sizeof text);
  pthread_join(thread, NULL);
  printf("stale values: %d %d\n", stale_in_rand, stale_in_thread);
  fflush(stdout), _exit(0);
}
#endif
