// One job runs at a time; a caller that finds the pool busy works alone. A worker joins a job only
// while it is open, so that the caller never waits for one that is asleep or has lost its core.
#include "rt/threads.h"

#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { IDLE_SPINS = 20000, SPINS_BEFORE_YIELD = 2000, OPEN = 1 << 30 };

static struct pool {
  _Alignas(64) atomic_uint job; // counts the jobs; workers sleep on it
  atomic_uint members;          // OPEN, plus the workers inside the job
  int count;
  void (*task)(void *, int);
  void *context;
  uint32_t sse_modes;
  uint16_t x87_modes;

  _Alignas(64) atomic_int sleepers;
  atomic_bool busy;
  int workers;
} pool;

void threads_relax(unsigned *rounds) {
  if (++*rounds < SPINS_BEFORE_YIELD)
    __builtin_ia32_pause();
  else
    sched_yield();
}

// Steps of a time loop follow each other closely, so a worker spins for a while before it sleeps.
static unsigned await_job(unsigned last) {
  for (unsigned spins = 1;; spins++) {
    unsigned job = atomic_load(&pool.job);
    if (job != last)
      return job;
    if (spins >= IDLE_SPINS) {
      atomic_fetch_add(&pool.sleepers, 1);
      syscall(SYS_futex, &pool.job, FUTEX_WAIT_PRIVATE, last, NULL);
      atomic_fetch_sub(&pool.sleepers, 1);
    } else if (spins % SPINS_BEFORE_YIELD == 0) {
      sched_yield();
    } else {
      __builtin_ia32_pause();
    }
  }
}

static bool join_job(void) {
  unsigned members = atomic_load(&pool.members);
  while (members & OPEN)
    if (atomic_compare_exchange_weak(&pool.members, &members, members + 1))
      return true;
  return false;
}

static void *work(void *argument) {
  int thread = (int)(intptr_t)argument;
  for (unsigned job = 0;;) {
    job = await_job(job);
    if (!join_job())
      continue;
    job = atomic_load(&pool.job);
    if (thread < pool.count) {
      __asm__ volatile("ldmxcsr %0; fldcw %1" : : "m"(pool.sse_modes), "m"(pool.x87_modes));
      pool.task(pool.context, thread);
    }
    atomic_fetch_sub(&pool.members, 1);
  }
  return NULL;
}

// Makes do with fewer if the system refuses a thread.
static void start_workers(int wanted) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t blocked, saved;
  sigfillset(&blocked);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &saved);
  pthread_t worker;
  while (pool.workers < wanted &&
         pthread_create(&worker, NULL, work, (void *)(intptr_t)(pool.workers + 1)) == 0) {
    pthread_detach(worker);
    pool.workers++;
  }
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

void threads_run(int count, void (*task)(void *context, int thread), void *context) {
  if (count < 2 || atomic_exchange(&pool.busy, true)) {
    task(context, 0);
    return;
  }
  if (pool.workers < count - 1)
    start_workers(count - 1);
  pool.count = count;
  pool.task = task;
  pool.context = context;
  __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(pool.sse_modes), "=m"(pool.x87_modes));
  atomic_store(&pool.members, OPEN);
  atomic_fetch_add(&pool.job, 1);
  if (atomic_load(&pool.sleepers))
    syscall(SYS_futex, &pool.job, FUTEX_WAKE_PRIVATE, INT_MAX);

  task(context, 0);

  atomic_fetch_and(&pool.members, ~(unsigned)OPEN);
  for (unsigned rounds = 0; atomic_load(&pool.members);)
    threads_relax(&rounds);
  atomic_store(&pool.busy, false);
}

void threads_forget(void) {
  pool = (struct pool){0};
}
