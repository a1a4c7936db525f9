#include "rt/cpu/phases.h"

#include "rt/base/share.h"
#include "rt/base/signals.h"
#include "rt/cpu/pace.h"
#include "rt/cpu/run.h"
#include "rt/legality/legality.h"
#include "rt/legality/pivots.h"
#include "rt/site/variants.h"

#include <string.h>

enum { PIECES_PER_THREAD = 32 };

struct job {
  const struct launch *launch;
  struct pivots pivots;
  int64_t first, end, length; // of the phase's rows, and of a piece
};

static void run_piece(void *context, int thread, int64_t piece) {
  (void)thread;
  const struct job *job = context;
  const struct launch *launch = job->launch;
  int64_t first[STENCIL_MAX_DEPTH] = {job->first + piece * job->length}, end[STENCIL_MAX_DEPTH];
  memcpy(end, launch->counts, (size_t)launch->nest->band * sizeof *end);
  end[0] = min64(first[0] + job->length, job->end);
  for (int columns = 0; columns < PIVOT_RANGES; columns++) {
    first[1] = job->pivots.bounds[1][columns];
    end[1] = job->pivots.bounds[1][columns + 1];
    if (first[1] < end[1])
      cpu_run_box(launch, variants_plain(launch->nest), first, end, &(int64_t){0}, no_shifts);
  }
}

static void abandon(void *context) {
  (void)context;
}

PART(pivots) bool phases_run(struct launch *launch) {
  legality_tighten(launch);
  int threads = cpu_threads(launch);
  int64_t wanted =
      max64(threads * PIECES_PER_THREAD, launch->pause ? max64(pace_pieces(launch), 1) : 1);
  struct job job = {launch, pivots_find(launch), .length = divide_up(launch->counts[0], wanted)};
  signals_hold();
  for (int rows = 0; rows < PIVOT_RANGES; rows++) {
    job.first = job.pivots.bounds[0][rows];
    job.end = job.pivots.bounds[0][rows + 1];
    int64_t pieces = divide_up(job.end - job.first, job.length);
    if (pieces && !launch->pause)
      share_out((int)min64(threads, pieces), pieces, false, run_piece, &job);
    for (int64_t done = 0; launch->pause && done < pieces;) {
      if (done || job.first)
        launch->pause(launch, abandon, &job);
      done = share_in_order((int)min64(threads, pieces), done, pieces,
                            clock_coarsely() + PACE_ROUND, run_piece, &job);
    }
  }
  return true;
}
