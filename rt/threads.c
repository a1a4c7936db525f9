// One job runs at a time; a caller that finds the pool busy works alone. A worker joins a job only
// while it is open, so that the caller never waits for one that is asleep or has lost its core.
#include "rt/threads.h"

#include "rt/float_modes.h"

#include <errno.h>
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

enum { IDLE_SPINS = 20000, SPINS_BEFORE_YIELD = 2000, OPEN = 1 << 30, MOST_END_CALLS = 8 };

static struct pool {
  _Alignas(64) atomic_uint job; // counts the jobs; workers sleep on it
  atomic_uint members;          // OPEN, plus the workers inside the job
  int count;
  void (*task)(void *, int);
  void *context;
  struct float_modes modes;

  _Alignas(64) atomic_int sleepers;
  atomic_bool busy;
  bool alive[THREADS_MAX]; // changed only by whoever made the pool busy
} pool;

void threads_relax(unsigned *rounds) {
  if (++*rounds < SPINS_BEFORE_YIELD)
    __builtin_ia32_pause();
  else
    sched_yield();
}

// A process ends when its last thread does, so a worker must not wait for ever.
static bool retire(int thread) {
  if (atomic_exchange(&pool.busy, true))
    return false;
  pool.alive[thread] = false;
  atomic_store(&pool.busy, false);
  return true;
}

// Steps of a time loop follow each other closely, so a worker spins for a while before it sleeps.
// Returns false once it has retired.
static bool await_job(int thread, unsigned last) {
  const struct timespec patience = {.tv_sec = 1};
  for (unsigned spins = 1; atomic_load(&pool.job) == last; spins++) {
    if (spins >= IDLE_SPINS) {
      atomic_fetch_add(&pool.sleepers, 1);
      bool timed_out = syscall(SYS_futex, &pool.job, FUTEX_WAIT_PRIVATE, last, &patience) != 0 &&
                       errno == ETIMEDOUT;
      atomic_fetch_sub(&pool.sleepers, 1);
      if (timed_out && retire(thread))
        return false;
    } else if (spins % SPINS_BEFORE_YIELD == 0) {
      sched_yield();
    } else {
      __builtin_ia32_pause();
    }
  }
  return true;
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
  for (unsigned job = 0; await_job(thread, job);) {
    job = atomic_load(&pool.job);
    if (!join_job())
      continue;
    job = atomic_load(&pool.job);
    if (thread < pool.count) {
      float_modes_restore(pool.modes);
      pool.task(pool.context, thread);
    }
    atomic_fetch_sub(&pool.members, 1);
  }
  return NULL;
}

static sigset_t asynchronous_signals(void) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
  sigset_t signals;
  sigfillset(&signals);
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
    sigdelset(&signals, faults[i]);
  return signals;
}

void threads_block_signals(sigset_t *saved) {
  sigset_t blocked = asynchronous_signals();
  pthread_sigmask(SIG_BLOCK, &blocked, saved);
}

// Ctrl-C and `kill` need not wait for the end of a long job, unless they would run a handler.
static void block_all_but_fatal_signals(sigset_t *saved) {
  static const int requests[] = {SIGINT, SIGTERM};
  sigset_t blocked = asynchronous_signals();
  for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
    struct sigaction action;
    if (sigaction(requests[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
      sigdelset(&blocked, requests[i]);
  }
  pthread_sigmask(SIG_BLOCK, &blocked, saved);
}

// It inherits the blocked signals.
static bool start_worker(int thread) {
  sigset_t saved;
  pthread_t worker;
  threads_block_signals(&saved);
  bool started = pthread_create(&worker, NULL, work, (void *)(intptr_t)thread) == 0;
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  if (started)
    pthread_detach(worker);
  return started;
}

// Makes do with fewer if the system refuses a thread.
static void start_workers(int count) {
  for (int thread = 1; thread < count; thread++)
    if (!pool.alive[thread] && !(pool.alive[thread] = start_worker(thread)))
      return;
}

void threads_run(int count, void (*task)(void *context, int thread), void *context) {
  if (count < 2 || atomic_exchange(&pool.busy, true)) {
    task(context, 0);
    return;
  }
  sigset_t saved;
  block_all_but_fatal_signals(&saved);
  start_workers(count);
  pool.count = count;
  pool.task = task;
  pool.context = context;
  pool.modes = float_modes_now();
  atomic_store(&pool.members, OPEN);
  atomic_fetch_add(&pool.job, 1);
  if (atomic_load(&pool.sleepers))
    syscall(SYS_futex, &pool.job, FUTEX_WAKE_PRIVATE, INT_MAX);

  task(context, 0);

  atomic_fetch_and(&pool.members, ~(unsigned)OPEN);
  for (unsigned rounds = 0; atomic_load(&pool.members);)
    threads_relax(&rounds);
  atomic_store(&pool.busy, false);
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
}

static __thread void (*end_calls[MOST_END_CALLS])(void);
static pthread_key_t end_key;
static bool has_end_key;

static void end_thread(void *unused) {
  (void)unused;
  for (int i = MOST_END_CALLS - 1; i >= 0; i--) {
    void (*function)(void) = end_calls[i];
    end_calls[i] = NULL;
    if (function)
      function();
  }
}

static void create_end_key(void) {
  has_end_key = pthread_key_create(&end_key, end_thread) == 0;
}

void threads_call_at_end(void (*function)(void)) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  int i = 0;
  while (i < MOST_END_CALLS && end_calls[i] && end_calls[i] != function)
    i++;
  if (i == MOST_END_CALLS || end_calls[i])
    return;
  end_calls[i] = function;
  pthread_once(&once, create_end_key);
  if (has_end_key)
    pthread_setspecific(end_key, &end_key);
}

void threads_forget(void) {
  pool = (struct pool){0};
}
