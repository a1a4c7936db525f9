// The fourth stage: chooses the order of the loops, the tiles, and what the kernels must copy.
#ifndef STENCIL_PASSES_PLAN_PLAN_H
#define STENCIL_PASSES_PLAN_PLAN_H

#include "passes/nest/nest.h"

void plan(struct nest *nest);

#endif
