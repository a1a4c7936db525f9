// Under `auto` a kernel's first launch on a device is a *trial*: the host keeps all its data, and
// the CPU checks the result. A fault or a difference ends the use of the device, and loses nothing.
#ifndef STENCIL_RT_GPU_FIRST_RUN_H
#define STENCIL_RT_GPU_FIRST_RUN_H

#include "rt/gpu/steps.h"

// Does what gpu_run does.
bool first_run_of_sweep(struct launch *launch, struct device *device,
                        const struct grid_kernel *kernel);

// After `launch` has been held as the last of these steps. Changes no data.
void first_run_of_steps(struct launch *launch, const struct grid_kernel *sweep,
                        struct untried_steps *steps);

#endif
