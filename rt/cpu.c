// Launches take their pieces forwards and backwards by turns, so that each starts on what the last
// one left in the caches.
#include "rt/cpu.h"

#include "rt/pieces.h"
#include "rt/private.h"
#include "rt/settings.h"
#include "rt/share.h"
#include "rt/view.h"
#include "rt/wavefront.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  THREAD_WORK = 1 << 16, // less does not repay waking a thread
  PIECES_TO_TURN = 8     // an edge loop between two sweeps does not count
};

struct job {
  const struct launch *launch;
  stencil_kernel *kernel;
  struct pieces pieces;
  int64_t tile[STENCIL_MAX_DEPTH];
  int64_t *states;
  struct private_copies copies;
};

int cpu_threads(const struct launch *launch) {
  return (int)max64(
      1, min64(min64(settings.threads, private_most_copies(launch)), launch->work / THREAD_WORK));
}

int64_t *cpu_new_states(struct launch *launch, int64_t count) {
  size_t size = (size_t)launch->nest->state_words * sizeof(int64_t);
  int64_t *states = malloc(size * (size_t)count + 1);
  if (!states)
    launch_refuse(launch, "there is no memory for its partial results");
  for (int64_t i = 0; states && size && i < count; i++)
    memcpy(states + i * launch->nest->state_words, launch->nest->identity, size);
  return states;
}

void cpu_fold_states(struct launch *launch, int64_t *states, int64_t count) {
  const struct stencil_nest *nest = launch->nest;
  for (int64_t i = 0; nest->state_words && i < count; i++)
    nest->combine(launch->words + nest->state_first, states + i * nest->state_words);
  free(states);
}

static void run_piece(void *context, int thread, int64_t piece) {
  const struct job *job = context;
  const struct stencil_nest *nest = job->launch->nest;
  int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], shifts[STENCIL_SHIFTS] = {0};
  int64_t tile_first[STENCIL_MAX_DEPTH], tile_end[STENCIL_MAX_DEPTH];
  pieces_box(&job->pieces, job->launch, piece, first, end);
  private_begin_piece(&job->copies, nest, thread, piece, piece == job->pieces.count - 1, shifts);
  memcpy(tile_first, first, (size_t)nest->band * sizeof *first);
  do {
    for (int depth = 0; depth < nest->band; depth++)
      tile_end[depth] = tile_first[depth] + min64(job->tile[depth], end[depth] - tile_first[depth]);
    job->kernel(job->launch->words, tile_first, tile_end, job->states + piece * nest->state_words,
                shifts);
  } while (pieces_next_tile(nest->order, nest->band, first, end, job->tile, tile_first));
}

// A sweep in three dimensions reads each plane several times. Cutting the planes into strips lets
// the later reads hit the level 2 cache.
static void choose_tile(struct job *job) {
  const struct launch *launch = job->launch;
  const struct stencil_nest *nest = launch->nest;
  bool free_order = !(nest->flags & STENCIL_ORDERED), given = false;
  for (int depth = 0; depth < nest->band; depth++) {
    given |= nest->cpu_tile[depth] != 0;
    job->tile[depth] = free_order && nest->cpu_tile[depth] ? nest->cpu_tile[depth] : INT64_MAX;
  }
  if (!free_order || given || nest->band < 3)
    return;
  int64_t rows = nest->order[nest->band - 2], columns = nest->order[nest->band - 1];
  int64_t point_bytes = 0;
  for (int i = 0; i < nest->access_count; i++)
    point_bytes += view_is_memory(&launch->views[i]) ? nest->accesses[i].size : 0;
  int64_t fit = settings.level2_bytes / max64(point_bytes, 1) / launch->counts[columns];
  job->tile[rows] = divide_up(launch->counts[rows], divide_up(launch->counts[rows], max64(fit, 8)));
}

// Stores that bypass the caches save reading each line first, but lose if it would be found there
// again; so only where what the launch writes cannot stay in the last cache.
bool cpu_may_stream(const struct launch *launch) {
  enum { SHORTEST_ROW = 256 };
  const struct stencil_nest *nest = launch->nest;
  int64_t written = 0;
  for (int i = 0; (nest->flags & STENCIL_STREAMS) && i < nest->access_count; i++)
    written += view_has(&launch->views[i], STENCIL_WRITE) ? nest->accesses[i].size : 0;
  return written && launch_points(launch) > settings.level3_bytes / written &&
         launch->counts[nest->order[nest->band - 1]] >= SHORTEST_ROW;
}

bool cpu_run(struct launch *launch) {
  if (launch->nest->flags & STENCIL_WAVEFRONT)
    return wavefront_run(launch);

  static atomic_bool went_backwards;
  bool backwards = !atomic_load_explicit(&went_backwards, memory_order_relaxed);
  int threads = cpu_threads(launch);
  struct job job;
  job.launch = launch;
  job.kernel = (cpu_may_stream(launch) ? launch->nest->streaming_kernels
                                       : launch->nest->kernels)[settings.cpu_level];
  job.pieces = pieces_cut(launch, threads);
  threads = (int)min64(threads, job.pieces.count);
  if (job.pieces.count >= PIECES_TO_TURN)
    atomic_store_explicit(&went_backwards, backwards, memory_order_relaxed);
  choose_tile(&job);

  bool ready = private_allocate(&job.copies, launch, threads, job.pieces.count) &&
               (job.states = cpu_new_states(launch, job.pieces.count));
  if (ready) {
    share_out(threads, job.pieces.count, backwards, run_piece, &job);
    private_merge(&job.copies, launch->nest, job.pieces.count);
    cpu_fold_states(launch, job.states, job.pieces.count);
  }
  private_release(&job.copies);
  return ready;
}
