// Makes the arithmetic on 8- and 16-bit data as narrow as its values allow.
#ifndef STENCIL_PASSES_NARROW_H
#define STENCIL_PASSES_NARROW_H

#include <llvm-c/Types.h>

// For a CPU kernel that is about to be vectorised. InstCombine would widen scalars again.
void narrow(LLVMValueRef kernel);

#endif
