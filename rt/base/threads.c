// One job runs at a time; a caller that finds the pool busy works alone. A worker joins a job only
// while it is open, so that the caller never waits for one that is asleep or has lost its core.
#include "rt/base/threads.h"

#include "rt/base/affinity.h"
#include "rt/base/arch.h"
#include "rt/base/clock.h"
#include "rt/base/relay.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"
#include "rt/base/status.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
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
  uint32_t flags;
  size_t stack_depth;
  bool stops;

  _Alignas(64) atomic_int sleepers;
  atomic_bool busy;
  // These are changed only by whoever made the pool busy.
  int64_t started;
  int64_t next_attempt, patience; // after the system has refused a thread
  struct worker {
    bool is_alive;
    bool has_news; // its status after this job is not the caller's before it
    struct status status;
  } workers[THREADS_MAX];
} pool;

// The C library counts each worker that has ended, and so runs none of this runtime's code any
// more.
static struct {
  bool has_key;
  pthread_key_t key; // whose destructor is sem_post
  sem_t count;
} exits;

void threads_relax(unsigned *rounds) {
  if (++*rounds < SPINS_BEFORE_YIELD)
    arch_pause();
  else
    sched_yield();
}

// A process ends when its last thread does, so a worker must not wait for ever.
static bool retire(int thread) {
  if (atomic_exchange(&pool.busy, true))
    return false;
  pool.workers[thread].is_alive = false;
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
      arch_pause();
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

static void do_task(void *argument) {
  struct worker *worker = argument;
  struct status *status = status_own();
  *status = (struct status){.flags = pool.flags};
  float_modes_restore(pool.modes);
  pool.task(pool.context, (int)(worker - pool.workers));
  if (status->flags == pool.flags && !status->error)
    return;
  worker->status = *status;
  worker->has_news = true;
}

// The program's thread-local variables may have left little of its stack.
static void *work(void *argument) {
  struct worker *worker = argument;
  int thread = (int)(worker - pool.workers);
  bool stops = false;
  pthread_setspecific(exits.key, &exits.count);
  for (unsigned job = 0; !stops && await_job(thread, job);) {
    job = atomic_load(&pool.job);
    if (!join_job())
      continue;
    job = atomic_load(&pool.job);
    stops = pool.stops;
    if (thread < pool.count && stack_deepen(pool.stack_depth))
      stack_call(do_task, worker);
    atomic_fetch_sub(&pool.members, 1);
  }
  relay_count_workers(-1);
  return NULL;
}

static bool start_worker(struct worker *worker) {
  if (!exits.has_key) {
    sem_init(&exits.count, 0, 0);
    exits.has_key = pthread_key_create(&exits.key, (void (*)(void *))(uintptr_t)sem_post) == 0;
  }
  sigset_t saved;
  pthread_t id;
  signals_block(&saved);
  worker->is_alive = exits.has_key && pthread_create(&id, NULL, work, worker) == 0;
  pthread_sigmask(SIG_SETMASK, &saved, NULL);
  if (!worker->is_alive)
    return false;
  pool.started++;
  relay_count_workers(1);
  affinity_place(id);
  pthread_detach(id);
  return true;
}

// Makes do with fewer if the system refuses a thread, and asks again ever more rarely.
static void start_workers(int count) {
  for (struct worker *worker = pool.workers + 1; worker < pool.workers + count; worker++) {
    if (worker->is_alive)
      continue;
    if (pool.patience && clock_coarsely() < pool.next_attempt)
      return;
    pool.patience = start_worker(worker) ? 0 : 2 * pool.patience + SECOND;
    pool.next_attempt = clock_coarsely() + pool.patience;
  }
}

static void open_job(int count) {
  pool.count = count;
  atomic_store(&pool.members, OPEN);
  atomic_fetch_add(&pool.job, 1);
  if (atomic_load(&pool.sleepers))
    syscall(SYS_futex, &pool.job, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void threads_run(int count, void (*task)(void *context, int thread), void *context) {
  if (count > 1)
    signals_hold();
  if (count < 2 || atomic_exchange(&pool.busy, true)) {
    task(context, 0);
    return;
  }
  start_workers(count);
  pool.task = task;
  pool.context = context;
  pool.modes = float_modes_now();
  pool.flags = status_own()->flags;
  pool.stack_depth = stack_depth();
  open_job(count);

  task(context, 0);

  atomic_fetch_and(&pool.members, ~(unsigned)OPEN);
  for (unsigned rounds = 0; atomic_load(&pool.members);)
    threads_relax(&rounds);
  for (struct worker *worker = pool.workers + 1; worker < pool.workers + count; worker++)
    if (worker->has_news) {
      worker->has_news = false;
      status_merge(status_own(), &worker->status);
    }
  atomic_store(&pool.busy, false);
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

// The pool stays busy, so that any later job runs alone.
void threads_stop(void) {
  for (unsigned rounds = 0; atomic_exchange(&pool.busy, true);)
    threads_relax(&rounds);
  pool.stops = true;
  open_job(0);
  for (; pool.started; pool.started--)
    while (sem_wait(&exits.count) != 0)
      continue;
  if (exits.has_key)
    pthread_key_delete(exits.key);
  end_thread(NULL);
  if (has_end_key)
    pthread_key_delete(end_key);
  has_end_key = false;
}

void threads_forget(void) {
  memset(&pool, 0, sizeof pool);
  sem_init(&exits.count, 0, 0);
}
