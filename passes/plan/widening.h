// Finds whether a body that has loops can be vectorised across the points of a row.
#ifndef STENCIL_PASSES_PLAN_WIDENING_H
#define STENCIL_PASSES_PLAN_WIDENING_H

#include "passes/plan/plan.h"

// The values that differ between the lanes, each after its operands but for phis; and the stores.
// Empty unless the points of a stretch take the same branches and their accesses lie side by side.
// Needs the steps of the accesses.
value_list widening_plan(struct nest *nest);

// The name of the intrinsic that this calls, if it works lane by lane; or null.
const char *widening_intrinsic(LLVMValueRef call);

#endif
