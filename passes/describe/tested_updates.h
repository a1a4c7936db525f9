// Lets an inspector compute a cold path's test of an array that the nest writes, as in
// `u[i] += du; if (u[i] < 0) fail()`.
#ifndef STENCIL_PASSES_DESCRIBE_TESTED_UPDATES_H
#define STENCIL_PASSES_DESCRIBE_TESTED_UPDATES_H

#include "passes/nest/nest.h"

// Removes such loads, or marks them `foreseen`. This must come before any slice is taken.
void tested_updates_find(struct nest *nest);

// Once the parallel loops are known: whether no other iteration can write what a test reads.
bool tested_updates_hold(struct nest *nest, LLVMValueRef marker);

#endif
