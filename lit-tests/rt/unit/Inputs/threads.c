#include "rt/base/threads.h"

#include "../../Inputs/process.h"
#include "harness.h"
#include "rt/base/signals.h"

#include <fenv.h>
#include <pmmintrin.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 64, MOST = 6 };

// `done` is plain memory, so ThreadSanitizer sees whether a job is ordered with its caller.
struct job {
  int count;
  atomic_int next, inside[MOST];
  atomic_bool misnumbered;
  int done[ITEMS];
};

static void claim_items(void *context, int thread) {
  struct job *job = context;
  if (thread >= job->count || job->inside[thread]++) {
    job->misnumbered = true;
    return;
  }
  for (int item; (item = job->next++) < ITEMS; job->done[item]++)
    if (item % 16 == 0)
      sched_yield();
  job->inside[thread]--;
}

static bool job_completes(int count) {
  struct job job = {.count = count};
  threads_run(count, claim_items, &job);
  bool right = !job.misnumbered;
  for (int item = 0; item < ITEMS; item++)
    right &= job.done[item] == 1;
  for (int thread = 0; thread < MOST; thread++)
    right &= job.inside[thread] == 0;
  return right;
}

// Each thread waits for all the others, so that every worker must take part.
struct meeting {
  int count;
  time_t end;
  atomic_uint arrived;
  struct {
    int rounding;
    unsigned flush;
    sigset_t blocked;
  } seen[MOST];
};

static bool is_full(const struct meeting *meeting) {
  return meeting->arrived == (1u << meeting->count) - 1;
}

static void meet(void *context, int thread) {
  struct meeting *meeting = context;
  meeting->seen[thread].rounding = fegetround();
  meeting->seen[thread].flush = _MM_GET_FLUSH_ZERO_MODE() | _MM_GET_ROUNDING_MODE();
  pthread_sigmask(SIG_BLOCK, NULL, &meeting->seen[thread].blocked);
  meeting->arrived |= 1u << thread;
  while (!is_full(meeting) && time(NULL) < meeting->end)
    sched_yield();
}

// A caller may have to work alone, as when a worker is just retiring; then it tries again.
static struct meeting hold_meeting(int count) {
  for (int attempt = 0;; attempt++) {
    struct meeting meeting = {.count = count, .end = time(NULL) + 2};
    threads_run(count, meet, &meeting);
    if (is_full(&meeting) || attempt == 20)
      return meeting;
  }
}

TEST(a_job_completes_when_the_system_refuses_threads) {
  long before = count_threads();
  refuse_threads = true;
  assert_true(job_completes(MOST));
  refuse_threads = false;
  struct meeting soon = {.count = 2};
  threads_run(2, meet, &soon);
  usleep(10000);
  assert_int_equal(count_threads(), before); // it has not asked again yet
  struct meeting meeting = hold_meeting(2);
  assert_int_equal(meeting.arrived, 3);
}

TEST(every_item_is_done_once_when_a_job_returns) {
  while (next_trial(300))
    CHECK(job_completes((int)between(1, MOST)));
}

TEST(workers_come_back_whether_they_spun_slept_or_retired) {
  for (int microseconds = 1; microseconds < 1200000; microseconds *= 33) {
    usleep(microseconds);
    struct meeting meeting = hold_meeting(3);
    assert_int_equal(meeting.arrived, 7);
  }
}

TEST(workers_follow_the_callers_floating_point_modes) {
  fesetround(FE_UPWARD);
  _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
  struct meeting changed = hold_meeting(3);
  fesetenv(FE_DFL_ENV);
  struct meeting plain = hold_meeting(3);
  for (int thread = 0; thread < 3; thread++) {
    assert_int_equal(changed.seen[thread].rounding, FE_UPWARD);
    assert_int_equal(changed.seen[thread].flush, _MM_FLUSH_ZERO_ON | _MM_ROUND_UP);
    assert_int_equal(plain.seen[thread].rounding, FE_TONEAREST);
    assert_int_equal(plain.seen[thread].flush, 0);
  }
}

TEST(all_threads_of_a_job_block_asynchronous_signals_until_the_hold_ends) {
  struct meeting meeting = hold_meeting(MOST);
  signals_release();
  for (int thread = 0; thread < MOST; thread++) {
    assert_true(sigismember(&meeting.seen[thread].blocked, SIGINT));
    assert_true(sigismember(&meeting.seen[thread].blocked, SIGRTMIN));
    assert_false(sigismember(&meeting.seen[thread].blocked, SIGSEGV));
  }
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  assert_false(sigismember(&blocked, SIGINT));
}

static void *run_jobs(void *failures) {
  for (int i = 0; i < 100; i++)
    *(atomic_int *)failures += !job_completes(2 + i % 3);
  return NULL;
}

TEST(several_callers_share_the_pool) {
  atomic_int failures = 0;
  pthread_t callers[3];
  for (int i = 0; i < LENGTH(callers); i++)
    assert_int_equal(pthread_create(&callers[i], NULL, run_jobs, &failures), 0);
  for (int i = 0; i < LENGTH(callers); i++)
    pthread_join(callers[i], NULL);
  assert_int_equal(failures, 0);
}

static void start_inner_job(void *failures, int thread) {
  (void)thread;
  *(atomic_int *)failures += !job_completes(3);
}

TEST(a_task_may_start_a_job) {
  atomic_int failures = 0;
  threads_run(3, start_inner_job, &failures);
  assert_int_equal(failures, 0);
}
