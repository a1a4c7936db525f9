// What happens at a process's first launch.
#ifndef STENCIL_RT_API_START_H
#define STENCIL_RT_API_START_H

#include <stdbool.h>

// Reads the settings, and arranges for fork and exit. Only its first call does anything.
void start_runtime(void);

// The one that STENCIL_DEVICE chooses.
extern struct device *start_device;
// Whether the settings concern every launch, however small.
extern bool start_sees_all;

#endif
