// Runs a launch's kernel on a GPU: its data there, the kernel, and its results back.
#ifndef STENCIL_RT_GPU_SWEEP_H
#define STENCIL_RT_GPU_SWEEP_H

#include "rt/cpu/pieces.h"
#include "rt/gpu/grid.h"
#include "rt/gpu/operands.h"

// The pieces for each of which the device gives a state of the results.
struct pieces sweep_pieces(const struct launch *launch);

// Adds an operand for each access, and gives the hull of each array.
bool sweep_describe(struct launch *launch, struct operands *operands, struct range *arrays);

// For the fused kernel: how many steps it makes, and the launch that follows the first of them.
// That is the second step, or a copy back.
struct fused_steps {
  struct launch *next;
  int64_t count;
};

// If the nest has results, `states` gets those states, for the caller to fold or to free. `steps`
// is null but for the fused kernel.
bool sweep_run(struct launch *launch, struct device *device, const struct grid_kernel *kernel,
               const struct fused_steps *steps, int64_t **states, struct driver_error *error);

#endif
