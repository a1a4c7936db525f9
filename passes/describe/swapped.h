// Addresses whose low bits are flipped, as for the bytes of a big-endian word: `(row + x) ^ 3`.
#ifndef STENCIL_PASSES_DESCRIBE_SWAPPED_H
#define STENCIL_PASSES_DESCRIBE_SWAPPED_H

#include "passes/nest/nest.h"

// Takes the row out of the exclusive-or, so that the address has a stride and a term of x alone.
// Changes the body, though not its branches.
void swapped_rewrite(struct nest *nest);

#endif
