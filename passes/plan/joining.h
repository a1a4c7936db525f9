// Finds whether the rows of a box may run as one long row, as the few weights of each cell in a
// long list can.
#ifndef STENCIL_PASSES_PLAN_JOINING_H
#define STENCIL_PASSES_PLAN_JOINING_H

#include "passes/plan/plan.h"

// Whether the points differ only in their addresses, and each row seems to start where the one
// before ends. The kernel tests that. Needs the order of the loops.
bool joining_is_possible(struct nest *nest);

#endif
