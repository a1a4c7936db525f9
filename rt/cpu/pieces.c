#include "rt/cpu/pieces.h"

#include "rt/cpu/pace.h"
#include "rt/cpu/private.h"

#include <string.h>

enum {
  PIECE_WORK = 1 << 15, // enough to hide the cost of claiming a piece
  EVEN_PIECE_WORK = 1 << 18,
  PIECE_TERM_BYTES = 1 << 17, // so that they stay in the cache
  PIECES_PER_THREAD = 16,
  FEWEST_PER_THREAD = 4,
  MAX_ORDERED_PIECES = 256,
  MAX_PIECES_WITH_COPIES = 16
};

const int64_t pieces_original_order[STENCIL_MAX_DEPTH] = {0, 1, 2, 3, 4, 5, 6, 7};

bool pieces_keep_order(const struct stencil_nest *nest) {
  return !memcmp(nest->order, pieces_original_order, (size_t)nest->band * sizeof *nest->order);
}

// A handler may have to wait for a row, so rows stay whole for the kernels' sake.
static int64_t pieces_between_pauses(const struct launch *launch) {
  const struct stencil_nest *nest = launch->nest;
  int64_t most = pace_pieces(launch);
  if (nest->band > 1 && nest->loop_count == nest->band)
    most = min64(most, launch_points(launch) / launch->counts[nest->band - 1]);
  return private_has_reductions(nest) ? min64(most, private_most_copies(launch) / 4) : most;
}

static int64_t wanted_pieces(const struct launch *launch, int threads) {
  const struct stencil_nest *nest = launch->nest;
  bool copies = private_has_reductions(nest), is_ordered = nest->flags & STENCIL_ORDERED;
  int64_t most;
  if (is_ordered)
    most = copies ? MAX_PIECES_WITH_COPIES : MAX_ORDERED_PIECES;
  else
    most = copies || nest->lanes == STENCIL_ALL_LANES ? threads : threads * PIECES_PER_THREAD;
  most = max64(1, min64(most, launch->work / PIECE_WORK));
  // A few more pieces would not even out the threads, but move rows between their caches.
  if (!is_ordered && nest->loop_count == nest->band)
    most = min64(most, threads * (1 + launch->work / EVEN_PIECE_WORK / threads));
  bool is_fixed = is_ordered && nest->leeway & STENCIL_REORDERS;
  if (!is_fixed && !copies)
    most = max64(most, launch_points(launch) * nest->term_bytes / PIECE_TERM_BYTES);
  return launch->pause && !is_fixed ? max64(most, pieces_between_pauses(launch)) : most;
}

struct pieces pieces_cut(const struct launch *launch, int threads) {
  const struct stencil_nest *nest = launch->nest;
  int64_t wanted = wanted_pieces(launch, threads), outer = 1;
  struct pieces pieces = {.order = launch->pause ? pieces_original_order : nest->order};
  while (pieces.place < nest->band - 1 &&
         launch->counts[pieces.order[pieces.place]] <= wanted / 4 / outer)
    outer *= launch->counts[pieces.order[pieces.place++]];

  int64_t count = launch->counts[pieces.order[pieces.place]];
  pieces.length = divide_up(count, divide_up(wanted, outer));
  // A loop with loops inside it may have few points, so its pieces are whole vectors only as far as
  // that leaves a few for each thread; or one, where the lanes would otherwise be idle.
  int64_t grain = STENCIL_SEGMENT;
  while (nest->loop_count > nest->band && grain > 1 &&
         (nest->flags & STENCIL_ORDERED ||
          grain * (grain > nest->lanes ? FEWEST_PER_THREAD : 1) * threads > count * outer))
    grain /= 2;
  if (pieces.order[pieces.place] == nest->order[nest->band - 1])
    pieces.length = divide_up(pieces.length, grain) * grain;
  pieces.per_loop = divide_up(count, pieces.length);
  pieces.count = outer * pieces.per_loop;
  return pieces;
}

void pieces_box(const struct pieces *pieces, const struct launch *launch, int64_t piece,
                int64_t *first, int64_t *end) {
  for (int64_t place = launch->nest->band - 1; place >= 0; place--) {
    int64_t depth = pieces->order[place], count = launch->counts[depth];
    int64_t length = place > pieces->place ? count : place == pieces->place ? pieces->length : 1;
    int64_t parts = place > pieces->place ? 1 : place == pieces->place ? pieces->per_loop : count;
    first[depth] = piece % parts * length;
    end[depth] = min64(first[depth] + length, count);
    piece /= parts;
  }
}

int64_t pieces_points(const struct pieces *pieces, const struct launch *launch, int64_t piece) {
  int64_t first[STENCIL_MAX_DEPTH], end[STENCIL_MAX_DEPTH], points = 1;
  pieces_box(pieces, launch, piece, first, end);
  for (int depth = 0; depth < launch->nest->band; depth++)
    points *= end[depth] - first[depth];
  return points;
}

bool pieces_next_tile(const int64_t *order, int64_t loops, const int64_t *first, const int64_t *end,
                      const int64_t *tile, int64_t *counters) {
  for (int64_t place = loops - 1; place >= 0; place--) {
    int64_t depth = order[place];
    if (tile[depth] < end[depth] - counters[depth]) {
      counters[depth] += tile[depth];
      return true;
    }
    counters[depth] = first[depth];
  }
  return false;
}
