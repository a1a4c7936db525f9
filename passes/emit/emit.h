// Takes an accepted nest through the stages after its description.
#ifndef STENCIL_PASSES_EMIT_EMIT_H
#define STENCIL_PASSES_EMIT_EMIT_H

#include "passes/nest/nest.h"

// Adds the nest's kernels and its descriptor to the module. Returns the
// launcher for site_insert, or null if the pipeline stops earlier or an error was reported. A
// `quiet` nest is a second copy of one, and gets no remark or dump.
LLVMValueRef emit_nest(struct nest *nest, bool quiet);

#endif
