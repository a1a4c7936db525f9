// Runs a legal launch on CPU threads.
#ifndef STENCIL_RT_CPU_RUN_H
#define STENCIL_RT_CPU_RUN_H

#include "rt/site/launch.h"

// Fails, having changed nothing, only for want of memory. See `pause` in struct launch.
bool cpu_run(struct launch *launch);

// The one whose stores do not bypass the caches.
stencil_kernel *cpu_kernel(const struct launch *launch);

// How many threads the launch's work is worth.
int cpu_threads(const struct launch *launch);

// Calls a kernel for a box, and keeps what it does to errno and the flags.
void cpu_run_box(const struct launch *launch, stencil_kernel *kernel, const int64_t *first,
                 const int64_t *end, int64_t *state, const int64_t *shifts);

// The results' state for `count` parts of a launch, each the identity, or null. It is for
// launch_free.
int64_t *cpu_new_states(struct launch *launch, int64_t count);
// Combines them, in order, into the launch's words, and frees them.
void cpu_fold_states(struct launch *launch, int64_t *states, int64_t count);

// The same for a launch that differs only in its kernels' words, and in its turn.
struct cpu_call {
  stencil_kernel *kernel;
  const int64_t *words, *first, *end;
  int64_t *state;
  const int64_t *shifts;
  int64_t turn;
};
void cpu_run_call(const struct launch *launch, struct cpu_call *call);

#endif
