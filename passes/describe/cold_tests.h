// Lets an inspector compute a cold path's test although it calls math.h or reads an array that the
// nest writes, as in `u[i] += du; if (u[i] < 0) fail()`.
#ifndef STENCIL_PASSES_DESCRIBE_COLD_TESTS_H
#define STENCIL_PASSES_DESCRIBE_COLD_TESTS_H

#include "passes/nest/nest.h"

// Removes such loads, or adds them and the calls to `foreseen`. This must come before any slice is
// taken.
void cold_tests_find(struct nest *nest);

// Once the parallel loops are known: whether no other iteration can write what a test reads.
bool cold_tests_hold(struct nest *nest, LLVMValueRef marker);

// Then too: does the same for subscripts that come from what a point is about to update, as the
// cell of a particle does.
void cold_tests_foresee_subscripts(struct nest *nest);

// Whether it alone needs some floating arithmetic, which the kernel must then do for the flags.
bool cold_tests_raise_flags(struct nest *nest, LLVMValueRef marker);

#endif
