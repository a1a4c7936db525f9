// What happens at a process's first launch.
#ifndef STENCIL_RT_API_START_H
#define STENCIL_RT_API_START_H

// Below this the original loop is done before the checks would be.
enum { LEAST_WORK = 1 << 15 };

// Reads the settings, and arranges for fork and exit. Only its first call does anything.
void start_runtime(void);

// The one that STENCIL_DEVICE chooses.
extern struct device *start_device;

#endif
