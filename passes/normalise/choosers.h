// A *chooser*, such as std::max, takes references and returns one of them. A variable that is
// passed to it stays in memory, where the host cannot carry it about as a late value.
#ifndef STENCIL_PASSES_NORMALISE_CHOOSERS_H
#define STENCIL_PASSES_NORMALISE_CHOOSERS_H

#include "passes/support/lists.h"

// Inlines those that get the address of a floating variable.
void choosers_inline(struct arena *arena, LLVMValueRef function);

#endif
