// Plans how a CPU kernel meets the memory system: what it prefetches, and what it need not cache.
#ifndef STENCIL_PASSES_PLAN_CACHING_H
#define STENCIL_PASSES_PLAN_CACHING_H

#include "passes/plan/plan.h"

// Needs the order of the loops.
void caching_plan(struct nest *nest);

#endif
