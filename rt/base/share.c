#include "rt/base/share.h"

#include "rt/abi/nest.h"
#include "rt/base/clock.h"
#include "rt/base/threads.h"

#include <stdatomic.h>

// The unclaimed pieces, from the low half up to the high half.
struct run {
  _Alignas(64) _Atomic uint64_t range;
};

struct job {
  int threads;
  bool backwards;
  struct run *runs;
  void (*work)(void *, int, int64_t);
  void *context;
};

// Returns the piece, or none.
static int64_t claim(struct run *run, bool from_far_end) {
  const uint64_t high_one = (uint64_t)1 << 32;
  uint64_t range = atomic_load_explicit(&run->range, memory_order_relaxed);
  while (range % high_one < range / high_one)
    if (atomic_compare_exchange_weak(&run->range, &range,
                                     from_far_end ? range - high_one : range + 1))
      return (int64_t)(from_far_end ? range / high_one - 1 : range % high_one);
  return STENCIL_NONE;
}

static void run_pieces(void *context, int thread) {
  const struct job *job = context;
  for (int offset = 0; offset < job->threads; offset++) {
    struct run *run = &job->runs[(thread + offset) % job->threads];
    for (int64_t piece; (piece = claim(run, (offset != 0) != job->backwards)) != STENCIL_NONE;)
      job->work(job->context, thread, piece);
  }
}

void share_out(int threads, int64_t pieces, bool backwards,
               void (*work)(void *context, int thread, int64_t piece), void *context) {
  struct run runs[threads];
  for (int thread = 0; thread < threads; thread++) {
    uint64_t first = (uint64_t)(pieces * thread / threads);
    uint64_t end = (uint64_t)(pieces * (thread + 1) / threads);
    atomic_init(&runs[thread].range, end << 32 | first);
  }
  threads_run(threads, run_pieces, &(struct job){threads, backwards, runs, work, context});
}

struct ordered_job {
  _Atomic int64_t next;
  int64_t end, deadline;
  void (*work)(void *, int, int64_t);
  void *context;
};

static void run_in_order(void *context, int thread) {
  struct ordered_job *job = context;
  for (int64_t piece; (piece = job->next++) < job->end;) {
    job->work(job->context, thread, piece);
    if (clock_coarsely() > job->deadline)
      return;
  }
}

int64_t share_in_order(int threads, int64_t first, int64_t end, int64_t deadline,
                       void (*work)(void *context, int thread, int64_t piece), void *context) {
  struct ordered_job job = {first, end, deadline, work, context};
  threads_run(threads, run_in_order, &job);
  return job.next < end ? job.next : end;
}
