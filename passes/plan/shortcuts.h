// Plans the kernel for STENCIL_SHORTCUTS: a sweep whose results are most likely copied back to
// the arrays that it reads. The runtime finds the copy, and checks all else.
#ifndef STENCIL_PASSES_PLAN_SHORTCUTS_H
#define STENCIL_PASSES_PLAN_SHORTCUTS_H

#include "passes/plan/plan.h"

// The load whose value a store stores, if the nest leaves nothing in memory but such copies at each
// point; or null.
const struct access *shortcuts_find_copied(const struct nest *nest, const struct access *store);

// Whether a nest only copies, and whether a module calls memcpy or memmove for what may be a grid.
bool shortcuts_is_copy(const struct nest *nest);
bool shortcuts_has_long_move(LLVMModuleRef module);

// Needs the blocks.
bool shortcuts_suit(struct nest *nest);

#endif
