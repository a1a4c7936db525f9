// Cuts a nest's band into pieces: boxes that follow each other in the kernels' order, or for a
// launch that pauses in that of the original loop.
#ifndef STENCIL_RT_CPU_PIECES_H
#define STENCIL_RT_CPU_PIECES_H

#include "rt/site/launch.h"

// A piece is one iteration of each loop before `place` in the order, `length` iterations of the
// loop at that place, and all of the rest. It never ends inside a segment, which is one point long
// in a nest that has loops inside its band.
struct pieces {
  const int64_t *order;
  int place;
  int64_t length, per_loop, count;
};

// For a nest whose results depend on the cut, this ignores `threads`.
// Where their bits do, it also ignores that the launch pauses.
struct pieces pieces_cut(const struct launch *launch, int threads);

void pieces_box(const struct pieces *pieces, const struct launch *launch, int64_t piece,
                int64_t *first, int64_t *end);

PART(serial)
int64_t pieces_points(const struct pieces *pieces, const struct launch *launch, int64_t piece);

// Steps `counters` to the next tile of the box, in the kernels' order, or returns false. All four
// arrays go by depth.
bool pieces_next_tile(const int64_t *order, int64_t loops, const int64_t *first, const int64_t *end,
                      const int64_t *tile, int64_t *counters);

// 0, 1, 2 and so on.
extern const int64_t pieces_original_order[STENCIL_MAX_DEPTH];
// Whether that is the kernels' order too.
bool pieces_keep_order(const struct stencil_nest *nest);

#endif
