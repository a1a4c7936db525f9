// Makes the two launches of a round, and keeps its workspace between them.
#ifndef STENCIL_RT_GPU_ROUND_CALLS_H
#define STENCIL_RT_GPU_ROUND_CALLS_H

#include "rt/gpu/grid.h"
#include "rt/gpu/operands.h"
#include "rt/gpu/round.h"

// The caller sets the first three members, and zeroes the rest.
struct round_calls {
  struct round *round;
  struct device *device;
  struct grid_kernel kernel;

  struct operands operands; // of all the round's launches
  struct ranges windows;
  struct range (*arrays)[STENCIL_MAX_ARGUMENTS]; // the hulls, by stage
  void *workspace;
  int64_t copy_bytes;
  struct driver_error error;
};

// The first launch. It changes no field, so after a failure the entries can still run one by one.
// If the round is a trial, there is room for a second copy of the fields.
bool round_calls_begin(struct round_calls *calls, bool is_trial);
// The second stores to the fields; or in a trial to that copy, which starts at `copy_bytes`.
bool round_calls_end(struct round_calls *calls, bool is_trial);
void round_calls_free(struct round_calls *calls);

#endif
