// Runs a legal launch on a GPU.
#ifndef STENCIL_RT_GPU_H
#define STENCIL_RT_GPU_H

#include "rt/device.h"
#include "rt/launch.h"

// The launch's views must be tight. A failure changes nothing, and leaves its reason in the launch.
bool gpu_run(struct launch *launch, struct device *device);

#endif
