// The functions of math.h in a nest.
#ifndef STENCIL_PASSES_NORMALISE_MATHS_H
#define STENCIL_PASSES_NORMALISE_MATHS_H

#include "passes/nest/nest.h"

// Whether this calls a function of math.h that only computes, and may set errno.
bool maths_is_call(LLVMValueRef instruction);

// The same for host code, where `sqrt` is still a call and `lgamma` still sets `signgam`.
bool maths_only_computes(LLVMValueRef instruction);

// Whether it is any call that maths_rewrite takes for the library's.
bool maths_is_known(LLVMValueRef instruction);
// The name for double of such a function, if C has one for each _FloatN too; or null.
const char *maths_standard_name(struct arena *arena, const char *name);

// If the call is one of math.h, or a multiply-add, rewrites it so that any target gives the host's
// bits and no result goes straight to shared memory. Returns whether it changed the function.
bool maths_rewrite(struct nest *nest, LLVMValueRef call);

// Refuses a body with a multiply-add that the plain build would not always fuse.
bool maths_check_sums(struct nest *nest);

#endif
