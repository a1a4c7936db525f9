// Runs a legal launch on a GPU.
#ifndef STENCIL_RT_GPU_RUN_H
#define STENCIL_RT_GPU_RUN_H

#include "rt/gpu/sweep.h"
#include "rt/queue/entry.h"

// The launch's views must be tight. Its data stays on the device: see resident.h. After a failure,
// whose reason is in the launch, the nest must run on the host, for which its data is still right.
bool gpu_run(struct launch *launch, struct device *device);
// The same for the steps that start with it.
bool gpu_run_steps(struct launch *launch, struct device *device, const struct fused_steps *steps);
// The same for some of its points. Its kernel needs no first run, and has no results.
bool gpu_run_box(struct launch *launch, struct device *device, const struct box *box);

// Runs a launch that has waited, on the host if the device fails it.
void gpu_run_entry(struct entry *entry, struct device *device);

#endif
