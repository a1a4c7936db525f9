// Runs a nest whose points depend on their neighbours, such as a Gauss-Seidel sweep.
#ifndef STENCIL_RT_CPU_WAVEFRONT_H
#define STENCIL_RT_CPU_WAVEFRONT_H

#include "rt/site/launch.h"

// Fails, having changed nothing, only for want of memory.
PART(wavefronts) bool wavefront_run(struct launch *launch);

// The STENCIL_LAG of the launch.
static inline int64_t wavefront_lag(const struct launch *launch) {
  enum { SLACK = 2 }; // so that a point need not wait for the one above either
  return launch->nest->flags & STENCIL_LEANS ? launch->skew + SLACK : 0;
}

#endif
