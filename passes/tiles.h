// Chooses the tile of a GPU group, and which arrays and bins it keeps in local memory.
#ifndef STENCIL_PASSES_TILES_H
#define STENCIL_PASSES_TILES_H

#include "passes/nest.h"

void tiles_plan(struct nest *nest);

// Integers and floating-point numbers of up to 64 bits.
bool tiles_holds_type(LLVMTypeRef type);

// The elements of a staged array along the loop at this depth, halo included.
int64_t tiles_extent(const struct nest *nest, const struct tile *tile, int depth);

int64_t tiles_points(const struct nest *nest);

// The bytes of a bin in local memory, where atomics have at least 32 bits.
static inline int tiles_bin_size(const struct bins *bins) {
  return bins->size < 4 ? 4 : bins->size;
}

// Whether results are combined over segments of points, rather than point by point.
static inline bool tiles_has_segments(const struct nest *nest) {
  return nest->state_words && nest->loops.count == nest->band;
}

#endif
