// Keeps a short local array, such as a window that is sorted, in registers.
#ifndef STENCIL_PASSES_NORMALISE_LOCAL_ARRAYS_H
#define STENCIL_PASSES_NORMALISE_LOCAL_ARRAYS_H

#include "passes/nest/nest.h"

// Zeroes each where its life starts. SROA forgets that place, and would have the loop carry an
// element that it cannot see is written before it is read.
void local_arrays_clear(struct nest *nest);

// For the same reason, marks each small variable that is no array as undefined there.
void local_arrays_forget_values(LLVMBuilderRef builder, LLVMValueRef function);

// Turns each access with a computed subscript into a choice among all elements, so that SROA can
// take the array apart. Only where no loop is left around some of its accesses but not all. Returns
// whether there was such an array.
bool local_arrays_fix_subscripts(struct nest *nest);

// Gives the body a variable of its own for each array of the host that only the nest uses, and that
// an iteration fills before it reads it. Returns how many there were.
int local_arrays_adopt(struct nest *nest);

#endif
