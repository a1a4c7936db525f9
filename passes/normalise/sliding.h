// Values that slide through variables, as in `left = middle, middle = a[i + 1]`. Each iteration
// computes them again, from memory that the nest is assumed not to write.
#ifndef STENCIL_PASSES_NORMALISE_SLIDING_H
#define STENCIL_PASSES_NORMALISE_SLIDING_H

#include "passes/nest/nest.h"

// For the outermost loop, just after it is counted. Returns whether it changed the body.
bool sliding_recompute(struct nest *nest);

#endif
