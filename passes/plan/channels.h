// In `for y: for x: for c < channels`, the innermost loop is too short for vectors. Only the launch
// can tell it from the rows of a volume, so such a nest has a second kernel, with x innermost.
#ifndef STENCIL_PASSES_PLAN_CHANNELS_H
#define STENCIL_PASSES_PLAN_CHANNELS_H

#include "passes/plan/plan.h"

// The plan of that kernel, or null. Needs all else that the first kernel does.
struct plan *channels_plan(struct nest *nest);

#endif
