// Runs several steps of one nest between two arrays, swapped or copied back, in one launch of its
// fused kernel.
#ifndef STENCIL_RT_GPU_FUSED_H
#define STENCIL_RT_GPU_FUSED_H

#include "rt/gpu/device.h"
#include "rt/queue/entry.h"

// Queues a launch that goes on from the one before, or returns null.
struct entry *fused_queue(struct launch *launch, struct device *device);

// After each launch that was meant for a GPU.
void fused_note(const struct launch *launch, bool done);

#endif
