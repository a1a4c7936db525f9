// The way of a checked launch to a GPU.
#ifndef STENCIL_RT_GPU_LAUNCH_H
#define STENCIL_RT_GPU_LAUNCH_H

#include "rt/gpu/device.h"
#include "rt/queue/entry.h"

// Runs it, or queues it unless `queued` is null. On failure it must run on the host.
PART(gpu) bool gpu_launch(struct launch *launch, struct device *device, struct entry **queued);

#endif
