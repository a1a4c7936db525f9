// Sizes the tiles of a chain from the machine's caches, and its trapezoids from its threads.
#ifndef STENCIL_RT_TILING_TILE_SIZES_H
#define STENCIL_RT_TILING_TILE_SIZES_H

#include "rt/base/machine.h"
#include "rt/tiling/chain.h"

struct tile_sizes {
  int trapezoids[AXES], tiles[AXES]; // along the whole axis
  int64_t skew;                      // how many indices a tile may lean over
};

// Whether data of this size would stay in the caches without any tiling.
bool tile_sizes_fit_cache(struct hardware hardware, int64_t bytes);

// For a grid of `counts` indices that takes `bytes` in all, and a chain of `links`. A count of one
// leaves the axis whole. `tile` has the user's sizes, or zeros.
struct tile_sizes tile_sizes_choose(struct hardware hardware, const int64_t *counts, int64_t bytes,
                                    int links, const int64_t *tile);

#endif
