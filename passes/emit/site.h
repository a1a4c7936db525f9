// Emits a nest's launch site, in two steps: no host may change while other nests are still
// built.
#ifndef STENCIL_PASSES_EMIT_SITE_H
#define STENCIL_PASSES_EMIT_SITE_H

#include "passes/kernel/kernels.h"

// Builds the launcher, which computes the words, calls the runtime and hands the results over. It
// takes the nest's inputs, then the values of the `if` and `device` clauses, then a pointer for
// each output; and returns an enum stencil_outcome or a token.
void site_build(struct nest *nest, const struct kernels *kernels, LLVMValueRef descriptor);

// Calls it, if there is one, before the original loop, which then runs only if the launch did not.
void site_insert(struct nest *nest);

// Of a variable of the runtime that another thread may set.
LLVMValueRef site_load_setting(LLVMBuilderRef ir, const char *name);

#endif
