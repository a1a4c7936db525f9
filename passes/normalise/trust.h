// The passes know a function of the C library by its name, but the program may have its own in
// another file. So each such name gets a record, a struct stencil_function, from which the runtime
// learns what the link has made of it.
#ifndef STENCIL_PASSES_NORMALISE_TRUST_H
#define STENCIL_PASSES_NORMALISE_TRUST_H

#include "passes/nest/nest.h"

// That of the function which this instruction calls, or which the back end may call for it; or
// null.
const char *trust_name(struct arena *arena, LLVMValueRef instruction);
// Adds that name to the nest's `trusted`.
void trust_note(struct nest *nest, LLVMValueRef instruction);
// The name may be null.
void trust_add(struct nest *nest, const char *name);

LLVMValueRef trust_record(struct arena *arena, LLVMModuleRef module, const char *name);

#endif
