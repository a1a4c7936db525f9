// Runs a nest whose points depend on their neighbours, such as a Gauss-Seidel sweep.
#ifndef STENCIL_RT_CPU_WAVEFRONT_H
#define STENCIL_RT_CPU_WAVEFRONT_H

#include "rt/site/launch.h"

// Fails, having changed nothing, only for want of memory.
PART(wavefronts) bool wavefront_run(struct launch *launch);

#endif
