// Runs a legal launch on CPU threads.
#ifndef STENCIL_RT_CPU_H
#define STENCIL_RT_CPU_H

#include "rt/launch.h"

// Fails, having changed nothing, only for want of memory.
bool cpu_run(struct launch *launch);

// Whether its stores had better bypass the caches.
bool cpu_may_stream(const struct launch *launch);

// How many threads the launch's work is worth.
int cpu_threads(const struct launch *launch);

// The results' state for `count` parts of a launch, each the identity, or null.
int64_t *cpu_new_states(struct launch *launch, int64_t count);
// Combines them, in order, into the launch's words, and frees them.
void cpu_fold_states(struct launch *launch, int64_t *states, int64_t count);

#endif
