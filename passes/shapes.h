// Chooses how a GPU kernel shares out its points, within the limits of each target.
#ifndef STENCIL_PASSES_SHAPES_H
#define STENCIL_PASSES_SHAPES_H

#include "passes/nest.h"

// Whether every target has room for the nest's tiles and bins.
bool shapes_fit(const struct nest *nest);

void shapes_plan(struct nest *nest);

bool shapes_are_equal(const struct shape *a, const struct shape *b);

// The depth of the loop that a group marches along, or none.
int shape_march(const struct nest *nest, const struct shape *shape);
int64_t shape_points(const struct nest *nest, const struct shape *shape);
// The elements of a staged array along the loop at this depth, halo included.
int64_t shape_extent(const struct shape *shape, const struct tile *tile, int depth);
// A block tile whose rows are dense holds the aligned chunks that they lie in. Zero for any other.
int64_t shape_chunks(const struct nest *nest, const struct shape *shape, const struct tile *tile);
// A streaming kernel keeps only the tiles that move along all three axes.
bool shape_holds(const struct nest *nest, const struct shape *shape, const struct tile *tile);
// The threads of a fused kernel along the loop at this depth: one for each point, and each step's
// halo.
int64_t shape_fused_extent(const struct nest *nest, const struct shape *shape, int depth);
// How many states of results a group keeps in local memory.
int64_t shape_states(const struct nest *nest, const struct shape *shape);

// Whether a thread makes this load for its whole run before it starts on the first point.
bool shape_preloads(const struct nest *nest, const struct shape *shape,
                    const struct access *access);

#endif
