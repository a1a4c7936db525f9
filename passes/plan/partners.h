// Plans a pair of two different nests, such as a flux and its update. It takes arrays of the same
// name for the same, and the runtime checks that.
#ifndef STENCIL_PASSES_PLAN_PARTNERS_H
#define STENCIL_PASSES_PLAN_PARTNERS_H

#include "passes/plan/pairs.h"

// Both are planned. If `second` seems to read what `first` stores, they make a pair. That replaces
// their own only within one function.
void partners_plan(struct nest *first, struct nest *second);

#endif
