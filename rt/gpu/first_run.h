// Under `auto` a kernel's first launch on a device is its *first run*: the host keeps all its data,
// and the CPU checks the result. A fault or a difference ends the use of the device, and loses
// nothing.
#ifndef STENCIL_RT_GPU_FIRST_RUN_H
#define STENCIL_RT_GPU_FIRST_RUN_H

#include "rt/gpu/sample.h"

// Does what gpu_run_steps does.
bool first_run(struct launch *launch, struct device *device, const struct grid_kernel *kernel,
               const struct fused_steps *steps);

// For a kernel that stores only to a workspace, and that the caller judges later. Returns whether
// its launches ran without a fault.
bool first_run_aside(struct launch *launch, struct device *device, const struct grid_kernel *kernel,
                     bool (*make_launches)(void *context, struct driver_error *), void *context);
void first_run_conclude(struct launch *launch, struct device *device,
                        const struct grid_kernel *kernel, enum verdict verdict,
                        const struct driver_error *error);

#endif
