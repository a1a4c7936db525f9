// What follows from the shape of a GPU kernel: its extents, and what a group keeps on chip.
#ifndef STENCIL_PASSES_PLAN_SHAPE_SIZES_H
#define STENCIL_PASSES_PLAN_SHAPE_SIZES_H

#include "passes/plan/plan.h"

bool shape_equals(const struct gpu_shape *a, const struct gpu_shape *b);

// The depth of the loop that a group marches along, or none.
int shape_march(const struct nest *nest, const struct gpu_shape *shape);
int64_t shape_points(const struct nest *nest, const struct gpu_shape *shape);
// The elements of a staged array along the loop at this depth, halo included.
int64_t shape_extent(const struct gpu_shape *shape, const struct window *window, int depth);
int64_t shape_rows(const struct nest *nest, const struct gpu_shape *shape,
                   const struct window *window);
// A window of the block form whose rows are dense holds the aligned chunks that they lie in. Zero
// for any other.
int64_t shape_chunks(const struct nest *nest, const struct gpu_shape *shape,
                     const struct window *window);
// The local memory that a window takes in the block form.
int64_t shape_block_bytes(const struct nest *nest, const struct gpu_shape *shape,
                          const struct window *window);
// Whether a window moves along all three axes. The marching form keeps no others.
bool shape_can_march(const struct nest *nest, const struct window *window);
// Whether a kernel of this shape keeps the window, which may be null, on chip.
bool shape_holds(const struct nest *nest, const struct gpu_shape *shape,
                 const struct window *window);
// How many states of results a group keeps in local memory.
int64_t shape_states(const struct nest *nest, const struct gpu_shape *shape);

// Whether a thread makes this load for its whole run before it starts on the first point.
bool shape_preloads(const struct nest *nest, const struct gpu_shape *shape,
                    const struct access *access);

// Sets the shape's `local_bytes`, and returns the registers that a thread keeps data in.
int64_t shape_measure(const struct nest *nest, struct gpu_shape *shape);

#endif
