// Runs a legal launch on a GPU.
#ifndef STENCIL_RT_GPU_RUN_H
#define STENCIL_RT_GPU_RUN_H

#include "rt/gpu/device.h"
#include "rt/site/launch.h"

// The launch's views must be tight. Its data stays on the device: see resident.h. After a failure,
// whose reason is in the launch, the nest must run on the host, for which its data is still right.
bool gpu_run(struct launch *launch, struct device *device);

#endif
