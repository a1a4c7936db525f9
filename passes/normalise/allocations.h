// Work space that an iteration takes from the heap, as with malloc or a std::vector of its own.
#ifndef STENCIL_PASSES_NORMALISE_ALLOCATIONS_H
#define STENCIL_PASSES_NORMALISE_ALLOCATIONS_H

#include "passes/nest/nest.h"

// Makes local arrays of the blocks whose addresses do not outlive their iteration, on the
// assumption that they are small. Returns whether it changed the body; it may then find more once
// that is simplified.
bool allocations_move_to_stack(struct nest *nest);

#endif
