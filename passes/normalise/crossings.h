// Settles the calls between functions with different target features, before any loop is looked at.
#ifndef STENCIL_PASSES_NORMALISE_CROSSINGS_H
#define STENCIL_PASSES_NORMALISE_CROSSINGS_H

#include "passes/support/forecast.h"
#include "passes/support/lists.h"

// Of those that have to do with a pragma, inlines the ones that the plain build would, and forbids
// LLVM to inline the others.
void crossings_settle(struct arena *arena, LLVMModuleRef module,
                      const struct plain_pipeline *pipeline);

#endif
