// A subscript that comes of what the loop computes, as in a bisection, cannot be listed before the
// launch. It may still have bounds: from a clamp, a guard, or the loop that picks it. Failing
// those, all that its type can reach may well miss the stores.
#ifndef STENCIL_PASSES_DESCRIBE_LOOSE_H
#define STENCIL_PASSES_DESCRIBE_LOOSE_H

#include "passes/nest/nest.h"

// Makes each such subscript of the access one term, if bounds are likely to clear the launch. False
// if it has recorded a refusal.
bool loose_isolate(struct nest *nest, struct access *access);

// The subscript that such a term stands for, or null for any other term.
LLVMValueRef loose_subscript(LLVMValueRef term);

#endif
