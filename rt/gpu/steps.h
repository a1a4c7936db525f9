// Holds back this thread's launches of one kernel between two buffers of a GPU, and runs several
// of them in one launch of the fused kernel. To the rest of the runtime a held launch has run.
#ifndef STENCIL_RT_GPU_STEPS_H
#define STENCIL_RT_GPU_STEPS_H

#include "rt/gpu/grid.h"

// Makes a launch whose operands are ready, or holds it.
bool steps_launch(const struct launch *launch, struct grid_call *call,
                  const struct grid_kernel *sweep, struct driver_error *error);

// A fused kernel that needs a trial, and the calls of the last step and of the one before.
struct untried_steps {
  struct grid_kernel fused;
  struct grid_call last, other;
  int64_t count; // the most steps that it will be asked for
};
// Whether the launch just made was held, and could be fused but for that. Until then none is.
bool steps_take_untried(struct untried_steps *steps);

// Must come before any other work on a GPU. Ends the program if the device fails, since it has the
// only copy of what the held steps start from.
void steps_flush(void);

// What this thread holds back, for keepers.c.
struct run **steps_of_thread(void);

#endif
