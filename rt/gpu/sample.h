// Compares what a GPU has written for a launch with what the CPU gives, on some of its points.
#ifndef STENCIL_RT_GPU_SAMPLE_H
#define STENCIL_RT_GPU_SAMPLE_H

#include "rt/gpu/sweep.h"

// There is none if the comparison cannot be made. For any but a good one, `error` says why.
enum verdict { VERDICT_GOOD, VERDICT_BAD, VERDICT_NONE };

// The host has the launch's input, and keeps it. `states` are those of sweep_run.
enum verdict sample_against_rehearsal(struct launch *launch, struct device *device,
                                      const int64_t *states, struct driver_error *error);

// The CPU has run the whole launch too. `results` is the state that the GPU would have left.
enum verdict sample_against_host(struct launch *launch, struct device *device,
                                 const int64_t *results, struct driver_error *error);

// The fused kernel has made the steps, starting with `launch`, whose source the host has.
enum verdict sample_against_steps(struct launch *launch, struct device *device,
                                  const struct fused_steps *steps, struct driver_error *error);

#endif
