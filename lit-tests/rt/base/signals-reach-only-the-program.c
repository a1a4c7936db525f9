// RUN: %{for-cpu} %s -o %t
// DEFINE: %{run} = env STENCIL_DEVICE=cpu STENCIL_THREADS=3 timeout -s KILL 120 %t
// RUN: %{run} pending
// RUN: %{run} timer
// RUN: %{run} longjmp
// RUN: %{run} pthread_exit
// RUN: %{run} kill
// RUN: for round in 1 2 3 4 5; do \
// RUN:   env STENCIL_REPORT=1 %{run} exit 2>&1 | FileCheck %s || exit; done
// CHECK: sweep cpu

#include "../Inputs/sweep.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t handled, strayed;
static _Thread_local bool is_main_thread;
static sigjmp_buf timed_out;

static void count_signal(int number) {
  (void)number;
  handled++;
  strayed |= !is_main_thread;
}

static void jump_out(int number) {
  siglongjmp(timed_out, number);
}

static void exit_now(int number) {
  (void)number;
  exit(0); // NOLINT(bugprone-signal-handler): programs do this, and must not hang for it
}

// A signal that the program has blocked waits for it, though the workers were started before.
static bool stays_pending(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGTERM);
  sigprocmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGTERM);
  return sweep_is_right(LARGE, 5) && sigwaitinfo(&set, NULL) == SIGTERM;
}

static bool survives_a_timer(void) {
  is_main_thread = true;
  signal(SIGALRM, count_signal);
  ualarm(200, 200);
  bool right = true;
  while (handled < 100)
    right &= sweep_is_right(LARGE, handled);
  return right && !strayed;
}

__attribute__((noinline)) static void overwrite_the_stack(void) {
  volatile char junk[1 << 16];
  for (size_t i = 0; i < sizeof junk; i++)
    junk[i] = 0x55;
}

static bool survives_a_jump(void) {
  signal(SIGALRM, jump_out);
  if (!sigsetjmp(timed_out, true))
    for (ualarm(3000, 0);;)
      sweep(LARGE, 5);
  overwrite_the_stack();
  usleep(20000);
  return true;
}

static unsigned long mix_for_hours(long side) {
  unsigned long mixed = 0;
#pragma stencil
  for (long i = 0; i < side; i++)
    for (long j = 0; j < side; j++)
      mixed ^= (unsigned long)(i * j) % 1000003;
  return mixed;
}

static bool ends_a_long_launch(int number) {
  pid_t child = fork();
  if (child == 0) {
    signal(number, SIG_DFL);
    _exit(mix_for_hours(1L << 23) == 1);
  }
  usleep(300000);
  kill(child, number);
  int status;
  return waitpid(child, &status, 0) == child && WIFSIGNALED(status) && WTERMSIG(status) == number;
}

int main(int argc, char **argv) {
  if (argc != 2 || !sweep_is_right(LARGE, 3))
    return 2;
  if (strcmp(argv[1], "pending") == 0)
    return !stays_pending();
  if (strcmp(argv[1], "timer") == 0)
    return !survives_a_timer();
  if (strcmp(argv[1], "longjmp") == 0)
    return !survives_a_jump();
  if (strcmp(argv[1], "kill") == 0)
    return !ends_a_long_launch(SIGTERM) || !ends_a_long_launch(SIGINT);
  if (strcmp(argv[1], "pthread_exit") == 0)
    pthread_exit(NULL);
  signal(SIGALRM, exit_now);
  for (ualarm(3000, 0);;)
    sweep(argc, 5);
}
