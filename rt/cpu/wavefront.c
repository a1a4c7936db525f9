// Rows are grouped in strips, which threads claim in order. A strip is cut into tiles that lean
// back by the skew at each row, so that no point needs one of a later tile. A tile may then run as
// soon as the strip above has finished the same tile.
#include "rt/cpu/wavefront.h"

#include "rt/base/heap.h"
#include "rt/base/share.h"
#include "rt/base/signals.h"
#include "rt/base/threads.h"
#include "rt/cpu/pace.h"
#include "rt/cpu/run.h"
#include "rt/cpu/serial.h"

#include <stdatomic.h>

enum { STRIP_ROWS = 16, SHORTEST_TILE = 64, TILES_PER_ROW = 64, TILES_PER_THREAD = 2 };
enum { STRIPS_PER_THREAD = 4, CALL_WORK = 1 << 11, TILE_WORK = 1 << 14 };

struct progress {
  _Alignas(64) _Atomic int64_t tiles; // a strip has finished those before this
};

struct job {
  struct launch *launch;
  int64_t height, width, strips;
  int64_t lag;     // or zero
  int64_t *states; // one for each row
  struct progress *progress;
  struct serial serial;
};

static void run_strip(void *context, int thread, int64_t strip) {
  struct job *job = context;
  const struct launch *launch = job->launch;
  const struct stencil_nest *nest = launch->nest;
  stencil_kernel *kernel = cpu_kernel(launch);
  int64_t top = strip * job->height, bottom = min64(top + job->height, launch->counts[0]);
  int64_t columns = launch->counts[1], above = strip ? 0 : INT64_MAX;
  int64_t skew = max64(launch->skew, job->lag),
          last_tile = (columns - 1 + skew * (bottom - 1)) / job->width;
  int64_t shifts[STENCIL_SHIFTS] = {[STENCIL_LAG] = job->lag};
  if (job->serial.terms)
    serial_place_terms(&job->serial, thread, 0, shifts);

  for (int64_t tile = skew * top / job->width; tile <= last_tile; tile++) {
    for (unsigned rounds = 0; above <= tile; threads_relax(&rounds))
      above = atomic_load_explicit(&job->progress[strip - 1].tiles, memory_order_acquire);
    if (job->lag)
      cpu_run_box(launch, kernel, (int64_t[]){top, tile * job->width},
                  (int64_t[]){bottom, (tile + 1) * job->width},
                  job->states + top * nest->state_words, shifts);
    for (int64_t row = top; !job->lag && row < bottom; row++) {
      int64_t left = tile * job->width - skew * row;
      int64_t first[] = {row, max64(left, 0)}, end[] = {row + 1, min64(left + job->width, columns)};
      if (job->serial.terms)
        serial_place_terms(&job->serial, thread, (row - top) * columns + first[1], shifts);
      if (first[1] < end[1])
        cpu_run_box(launch, kernel, first, end, job->states + row * nest->state_words, shifts);
    }
    atomic_store_explicit(&job->progress[strip].tiles, tile < last_tile ? tile + 1 : INT64_MAX,
                          memory_order_release);
  }
  if (job->serial.terms)
    serial_end_part(&job->serial, thread, strip, (bottom - top) * columns, shifts);
}

static void free_job(void *context) {
  struct job *job = context;
  launch_free(job->launch, job->states);
  launch_free(job->launch, job->serial.terms);
  heap_free_aligned(job->progress);
}

static void run_strips(struct job *job) {
  struct launch *launch = job->launch;
  int threads = (int)min64(cpu_threads(launch), job->strips);
  for (int64_t done = 0; done < job->strips;) {
    if (done)
      launch->pause(launch, free_job, job);
    done =
        share_in_order(threads, done, job->strips,
                       launch->pause ? clock_coarsely() + PACE_ROUND : INT64_MAX, run_strip, job);
  }
}

// A small grid of costly points needs small tiles, or each thread would only wait for another.
static void shrink_tiles(struct job *job) {
  const struct launch *launch = job->launch;
  int64_t threads = cpu_threads(launch), point_work = launch->work / launch_points(launch) + 1;
  if (threads == 1)
    return;
  job->width = min64(job->width, max64(launch->counts[1] / TILES_PER_THREAD / threads,
                                       divide_up(CALL_WORK, point_work)));
  job->height = min64(job->height, max64(launch->counts[0] / STRIPS_PER_THREAD / threads,
                                         divide_up(TILE_WORK, point_work * job->width)));
}

bool wavefront_run(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  struct job job = {.launch = launch, .height = STRIP_ROWS, .lag = wavefront_lag(launch)};
  // The width must not depend on the threads, for it decides how results are combined.
  bool has_inner_loops = nest->loop_count > nest->band;
  job.width = max64(has_inner_loops ? 2 : SHORTEST_TILE, launch->counts[1] / TILES_PER_ROW);
  if (has_inner_loops)
    job.height = 2;
  else if (job.lag || !nest->state_words ||
           (nest->term_bytes && !(nest->leeway & STENCIL_REORDERS)))
    job.width = max64(job.width, cpu_threads(launch) == 1
                                     ? launch->counts[1]
                                     : launch->counts[1] / TILES_PER_THREAD / cpu_threads(launch));
  if (!has_inner_loops && !nest->state_words)
    shrink_tiles(&job);
  if (nest->cpu_tile[0])
    job.height = nest->cpu_tile[0];
  if (nest->cpu_tile[1])
    job.width = nest->cpu_tile[1];
  job.strips = divide_up(launch->counts[0], job.height);

  signals_hold();
  job.progress = heap_aligned(sizeof *job.progress, (size_t)job.strips * sizeof *job.progress);
  bool ready =
      job.progress && (!nest->term_bytes || launch->drops_results ||
                       serial_start(&job.serial, launch, cpu_threads(launch),
                                    min64(job.height, launch->counts[0]) * launch->counts[1]));
  job.states = ready ? cpu_new_states(launch, launch->counts[0]) : NULL;
  if (job.states) {
    for (int64_t strip = 0; strip < job.strips; strip++)
      atomic_init(&job.progress[strip].tiles, 0);
    run_strips(&job);
    cpu_fold_states(launch, job.states, launch->counts[0]);
  }
  launch_free(launch, job.serial.terms);
  heap_free_aligned(job.progress);
  return job.states || launch_refuse(launch, "there is no memory to schedule it");
}
