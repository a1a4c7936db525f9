// Under exceptions, a region's end is a cleanup, so clang makes an invoke of each call in it.
#ifndef STENCIL_PASSES_NORMALISE_UNWINDING_H
#define STENCIL_PASSES_NORMALISE_UNWINDING_H

#include "passes/support/lists.h"

// Makes plain calls of the invokes that cannot throw, in the functions that have a region and in
// those of this file that they call.
void unwinding_prune(struct arena *arena, LLVMModuleRef module);

// Makes plain calls of all the invokes of a nest's body. Whatever could throw is then found to be
// on a cold path, or refuses the nest. Returns whether there were any.
bool unwinding_ignore(struct arena *arena, LLVMValueRef body);

#endif
