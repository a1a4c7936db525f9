// Turns all arithmetic on pointers to shared memory into arithmetic on i64, so that an address is a
// form like any other, and a GPU kernel holds no pointer of the host.
#ifndef STENCIL_PASSES_NORMALISE_POINTERS_H
#define STENCIL_PASSES_NORMALISE_POINTERS_H

#include "passes/nest/nest.h"

// Also fills in nest->private_pointers, which stay as they are.
bool pointers_lower(struct nest *nest);

// The pointer behind an i64 that this made of one, or null.
LLVMValueRef pointers_source(LLVMValueRef word);

#endif
