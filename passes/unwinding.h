// Under exceptions, a region's end is a cleanup, so clang makes an invoke of each call in it.
#ifndef STENCIL_PASSES_UNWINDING_H
#define STENCIL_PASSES_UNWINDING_H

#include "passes/lists.h"

// Makes plain calls of the invokes that cannot throw, here and in the functions of this file that
// this one calls. `seen` starts empty.
void unwinding_prune(struct arena *arena, struct map *seen, LLVMValueRef function);

#endif
