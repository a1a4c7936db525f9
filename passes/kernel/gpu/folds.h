// Combines the results of a nest on a GPU, in the two levels of the CPU's order: a tree over each
// segment of points, and then, in a second launch, the segments of each piece in sequence.
#ifndef STENCIL_PASSES_KERNEL_GPU_FOLDS_H
#define STENCIL_PASSES_KERNEL_GPU_FOLDS_H

#include "passes/kernel/gpu/group.h"

// For a nest without results, these do nothing.

// Builds all that the second launch does.
void folds_start(struct group *group);

// The first gives the current point the identity, in case it is beyond the grid.
void folds_clear_point(const struct group *group);
void folds_put_point(const struct group *group, const struct partial *state,
                     const LLVMValueRef *counters);

// All threads must come to this, after the points of the tile.
void folds_fold(const struct group *group);

#endif
