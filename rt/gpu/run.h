// Runs a legal launch on a GPU.
#ifndef STENCIL_RT_GPU_RUN_H
#define STENCIL_RT_GPU_RUN_H

#include "rt/gpu/sweep.h"

// The launch's views must be tight. Its data stays on the device: see resident.h. After a failure,
// whose reason is in the launch, the nest must run on the host, for which its data is still right.
bool gpu_run(struct launch *launch, struct device *device);
// The same for the steps that start with it.
bool gpu_run_steps(struct launch *launch, struct device *device, const struct fused_steps *steps);

#endif
