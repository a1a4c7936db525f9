// Plans how the lanes of a widened row reach memory.
#ifndef STENCIL_PASSES_PLAN_WIDENING_ACCESSES_H
#define STENCIL_PASSES_PLAN_WIDENING_ACCESSES_H

#include "passes/plan/widening.h"

// Needs the spreads, and fills in `accesses`.
void widening_plan_accesses(struct nest *nest, struct widening *widening);

#endif
