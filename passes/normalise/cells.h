// Moves what is invariant to the entry block of a nest's body, on optimistic assumptions.
#ifndef STENCIL_PASSES_NORMALISE_CELLS_H
#define STENCIL_PASSES_NORMALISE_CELLS_H

#include "passes/nest/nest.h"

// Moves the arithmetic. Returns whether there was any.
bool cells_hoist_arithmetic(struct nest *nest);

// Makes a cell of memory that is accessed at one fixed address: a bound or a pointer in a struct, a
// global counter, a sum behind a pointer. Unless `bold`, it leaves alone what might turn out to be
// an element of a written array once loops are unrolled. Returns whether there was any.
bool cells_hoist(struct nest *nest, bool bold);

#endif
