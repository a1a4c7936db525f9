// Runs a launch that is cut at its pivots (rt/legality/pivots.h), one range of rows after another.
#ifndef STENCIL_RT_CPU_PHASES_H
#define STENCIL_RT_CPU_PHASES_H

#include "rt/site/launch.h"

bool phases_run(struct launch *launch);

#endif
