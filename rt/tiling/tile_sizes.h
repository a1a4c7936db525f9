// Sizes the tiles of a chain from the machine's caches, and its trapezoids from its threads.
#ifndef STENCIL_RT_TILING_TILE_SIZES_H
#define STENCIL_RT_TILING_TILE_SIZES_H

#include "rt/base/machine.h"
#include "rt/tiling/chain.h"

struct tile_sizes {
  int trapezoids[AXES], tiles[AXES]; // along the whole axis
  double fill;  // the part of the major axis' tiles that it needs, if each has its exact height
  int64_t skew; // how many indices a tile may lean over; zero if tiles would gain nothing
  // The first and the last trapezoid of the major axis are half as wide, so that the gaps are as
  // many as the whole ones, and leave no thread idle.
  bool has_halves;
};

// Whether data of this size would stay in the caches without any tiling.
bool tile_sizes_fit_cache(struct hardware hardware, int64_t bytes);

// Whether a sweep of this much work gains from tiles, even if its data fits.
static inline bool tile_sizes_suit_step(struct hardware hardware, int64_t work) {
  return work >= 2 * hardware.step_work;
}

// For a grid of `counts` indices that takes `bytes` in all, and a chain of `links` with `work` in a
// sweep. A count of one leaves the axis whole. `tile` has the user's sizes, or zeros.
struct tile_sizes tile_sizes_choose(struct hardware hardware, const int64_t *counts, int64_t bytes,
                                    int64_t work, int links, const int64_t *tile);

#endif
