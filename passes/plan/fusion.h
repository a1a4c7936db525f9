// Finds whether several time steps of a nest could run in one GPU kernel, were it launched again
// and again with its two arrays swapped. All of that is a guess, which the runtime checks.
#ifndef STENCIL_PASSES_PLAN_FUSION_H
#define STENCIL_PASSES_PLAN_FUSION_H

#include "passes/plan/windows.h"

// Needs the nest's windows. Null if it cannot be fused.
struct fusion *fusion_find(struct nest *nest, struct window_search *search);

// Whether an instruction that is no access may run on any values.
bool fusion_is_harmless(LLVMValueRef instruction);

// The load, if all that each point does is to store it elsewhere; or null. Steps with such a copy
// between them can be fused too.
const struct access *fusion_find_copied(const struct nest *nest);

#endif
