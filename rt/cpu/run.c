// Launches take their pieces forwards and backwards by turns, so that each starts on what the last
// one left in the caches.
#include "rt/cpu/run.h"

#include "rt/access/view.h"
#include "rt/base/settings.h"
#include "rt/base/share.h"
#include "rt/base/signals.h"
#include "rt/base/stack.h"
#include "rt/base/status.h"
#include "rt/cpu/bypass.h"
#include "rt/cpu/pace.h"
#include "rt/cpu/phases.h"
#include "rt/cpu/pieces.h"
#include "rt/cpu/private.h"
#include "rt/cpu/serial.h"
#include "rt/cpu/wavefront.h"
#include "rt/site/variants.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  THREAD_WORK = 1 << 16, // less does not repay waking a thread
  PIECES_TO_TURN = 8,    // an edge loop between two sweeps does not count
  UNHELD_WORK = 1 << 21, // less would feel the system calls that hold signals
  PIECES_PER_ROUND = 1024
};

struct job {
  struct launch *launch;
  stencil_kernel *kernel;
  struct pieces pieces;
  int64_t tile[STENCIL_MAX_DEPTH];
  int64_t first_piece; // of this round, which has the first of the states and the copies
  int64_t *states;
  struct private_copies copies;
  struct serial serial;
};

int cpu_threads(const struct launch *launch) {
  int64_t most = launch->is_alone ? 1 : min64(settings.threads, private_most_copies(launch));
  return (int)max64(1, min64(most, launch->work / THREAD_WORK));
}

static void call_kernel(void *context) {
  const struct cpu_call *call = context;
  call->kernel(call->words, call->first, call->end, call->state, call->shifts);
}

static void run_stretch(const struct launch *launch, struct cpu_call *call) {
  status_before_code();
  if (launch->nest->flags & STENCIL_DEEP)
    stack_call_deep(call_kernel, call);
  else
    call_kernel(call);
  if (!(launch->nest->flags & STENCIL_HIDES_FLAGS))
    status_after_code(call->turn, call->first, (int)launch->nest->band);
}

// To tell which error is the last, a box is cut into stretches of the original order.
void cpu_run_call(const struct launch *launch, struct cpu_call *call) {
  const int64_t *first = call->first, *end = call->end;
  int64_t band = launch->nest->band,
          cut = launch->nest->flags & STENCIL_ORDERS_ERRNO ? band - 1 : 0;
  while (cut > 0 && end[cut] - first[cut] == launch->counts[cut])
    cut--;
  if (cut == 0) {
    run_stretch(launch, call);
    return;
  }
  static const int64_t ones[STENCIL_MAX_DEPTH] = {1, 1, 1, 1, 1, 1, 1, 1};
  int64_t from[STENCIL_MAX_DEPTH], to[STENCIL_MAX_DEPTH];
  struct cpu_call stretch = {call->kernel, call->words,  from,      to,
                             call->state,  call->shifts, call->turn};
  memcpy(from, first, (size_t)band * sizeof *first);
  do {
    for (int depth = 0; depth < band; depth++)
      to[depth] = depth < cut ? from[depth] + 1 : end[depth];
    run_stretch(launch, &stretch);
  } while (pieces_next_tile(pieces_original_order, cut, first, end, ones, from));
}

// NOLINTNEXTLINE(readability-non-const-parameter): the kernel writes the state
void cpu_run_box(const struct launch *launch, stencil_kernel *kernel, const int64_t *first,
                 const int64_t *end, int64_t *state, const int64_t *shifts) {
  cpu_run_call(launch,
               &(struct cpu_call){kernel, launch->words, first, end, state, shifts, launch->turn});
}

static void clear_states(const struct stencil_nest *nest, int64_t *states, int64_t count) {
  for (int64_t i = 0; nest->state_words && i < count; i++)
    memcpy(states + i * nest->state_words, nest->identity,
           (size_t)nest->state_words * sizeof *states);
}

int64_t *cpu_new_states(struct launch *launch, int64_t count) {
  int64_t *states =
      launch_allocate(launch, (size_t)(launch->nest->state_words * count + 1) * sizeof *states);
  if (states)
    clear_states(launch->nest, states, count);
  else
    launch_refuse(launch, "there is no memory for its partial results");
  return states;
}

static void combine_states(struct launch *launch, const int64_t *states, int64_t count) {
  const struct stencil_nest *nest = launch->nest;
  if (!nest->state_words)
    return;
  status_before_code();
  for (int64_t i = 0; i < count; i++) {
    nest->combine(launch->words + nest->state_first, states + i * nest->state_words);
    if (launch->observer)
      launch->observer->see(launch->observer, states + i * nest->state_words, false);
  }
  status_after_code(0, NULL, 0);
}

void cpu_fold_states(struct launch *launch, int64_t *states, int64_t count) {
  combine_states(launch, states, count);
  launch_free(launch, states);
}

static void run_piece(void *context, int thread, int64_t piece) {
  struct job *job = context;
  const struct stencil_nest *nest = job->launch->nest;
  int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], shifts[STENCIL_SHIFTS] = {0};
  int64_t tile_first[STENCIL_MAX_DEPTH], tile_end[STENCIL_MAX_DEPTH] = {0};
  pieces_box(&job->pieces, job->launch, piece, first, end);
  int64_t slot = piece - job->first_piece;
  private_begin_piece(&job->copies, nest, thread, slot, piece == job->pieces.count - 1, shifts);
  if (job->serial.terms)
    serial_begin_part(&job->serial, thread, piece, shifts);
  memcpy(tile_first, first, (size_t)nest->band * sizeof *first);
  do {
    for (int depth = 0; depth < nest->band; depth++)
      tile_end[depth] = tile_first[depth] + min64(job->tile[depth], end[depth] - tile_first[depth]);
    cpu_run_box(job->launch, job->kernel, tile_first, tile_end,
                job->states + slot * nest->state_words, shifts);
  } while (pieces_next_tile(nest->order, nest->band, first, end, job->tile, tile_first));
  if (job->serial.terms)
    serial_end_part(&job->serial, thread, piece, pieces_points(&job->pieces, job->launch, piece),
                    shifts);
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

stencil_kernel *cpu_kernel(const struct launch *launch) {
  return launch->drops_results ? variants_find(launch->nest, STENCIL_DROPS)->kernel
                               : variants_plain(launch->nest);
}

// A small launch on one thread takes its points in order, as the original loop would. So a handler
// may interrupt it anywhere.
static bool may_be_interrupted(const struct job *job) {
  const struct launch *launch = job->launch;
  const struct stencil_nest *nest = launch->nest;
  bool is_whole = launch->work < UNHELD_WORK && !(nest->flags & STENCIL_DEEP);
  for (int depth = 0; depth < nest->band; depth++)
    is_whole &= job->tile[depth] >= launch->counts[depth];
  return is_whole && pieces_keep_order(nest) && !signals_hold_number();
}

static bool turn_round(int64_t pieces) {
  static atomic_bool went_backwards;
  bool backwards = !atomic_load_explicit(&went_backwards, memory_order_relaxed);
  if (pieces >= PIECES_TO_TURN)
    atomic_store_explicit(&went_backwards, backwards, memory_order_relaxed);
  return backwards;
}

static void gather(struct job *job, int64_t pieces) {
  private_merge(&job->copies, job->launch->nest, pieces);
  combine_states(job->launch, job->states, pieces);
}

static void run_at_once(struct job *job, int threads) {
  bool in_order = threads == 1 && may_be_interrupted(job);
  if (!in_order)
    signals_hold();
  const struct stencil_nest *nest = job->launch->nest;
  job->launch->whole =
      in_order && !nest->state_words && !(nest->flags & STENCIL_HIDES_FLAGS) ? job->kernel : NULL;
  if (job->serial.terms)
    share_in_order(threads, 0, job->pieces.count, INT64_MAX, run_piece, job);
  else
    share_out(threads, job->pieces.count, !in_order && turn_round(job->pieces.count), run_piece,
              job);
  gather(job, job->pieces.count);
}

static void free_job(void *context) {
  struct job *job = context;
  launch_free(job->launch, job->states);
  launch_free(job->launch, job->serial.terms);
  private_release(&job->copies);
}

static void run_in_rounds(struct job *job, int threads, int64_t most) {
  for (;;) {
    int64_t end =
        share_in_order(threads, job->first_piece, min64(job->first_piece + most, job->pieces.count),
                       clock_coarsely() + PACE_ROUND, run_piece, job);
    gather(job, end - job->first_piece);
    if ((job->first_piece = end) == job->pieces.count)
      return;
    job->launch->pause(job->launch, free_job, job);
    clear_states(job->launch->nest, job->states, most);
  }
}

bool cpu_run(struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  if (nest->flags & STENCIL_WAVEFRONT)
    return wavefront_run(launch);
  if (launch->skew == CUT_AT_PIVOTS)
    return phases_run(launch);

  int threads = cpu_threads(launch);
  struct job job;
  job.launch = launch;
  stencil_kernel *bypassing = bypass_kernel(launch);
  job.kernel = bypassing && bypass_choose(launch) ? bypassing : cpu_kernel(launch);
  int64_t started = bypassing ? clock_now() : 0;
  job.pieces = pieces_cut(launch, threads);
  job.first_piece = 0;
  job.states = NULL;
  job.serial.terms = NULL;
  job.copies.count = 0;
  threads = (int)min64(threads, job.pieces.count);
  choose_tile(&job);
  int64_t at_once = job.pieces.count;
  if (launch->pause)
    at_once = min64(at_once, private_has_reductions(nest) ? threads : PIECES_PER_ROUND * threads);

  bool ready = (!nest->private_count || private_allocate(&job.copies, launch, threads, at_once)) &&
               (job.states = cpu_new_states(launch, at_once));
  if (ready && nest->term_bytes && !launch->drops_results)
    ready = serial_start(&job.serial, launch, threads,
                         threads > 1 ? pieces_points(&job.pieces, launch, 0) : 0) ||
            launch_refuse(launch, "there is no memory for its terms");
  if (ready && launch->pause)
    run_in_rounds(&job, threads, at_once);
  else if (ready)
    run_at_once(&job, threads);
  if (ready && bypassing)
    bypass_learn(launch, job.kernel == bypassing, clock_now() - started);
  free_job(&job);
  return ready;
}
