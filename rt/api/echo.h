// Under STENCIL_CHECK, an *echo* of each launch joins the queue, for rt/verify/batch.h.
#ifndef STENCIL_RT_API_ECHO_H
#define STENCIL_RT_API_ECHO_H

#include "rt/gpu/device.h"
#include "rt/queue/entry.h"
#include "rt/verify/verify.h"

// Before the launch runs. Returns the echo, or null if the launch would not have waited.
PART(queue)
struct entry *echo_launch(struct launch *launch, struct device *device,
                          const struct verification *check);

// Before host code writes these bytes, as the last entry of the queue would have.
PART(queue) void echo_write(int64_t address, int64_t size);

#endif
