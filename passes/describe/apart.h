// Finds the gathers that C keeps apart from all that a nest writes, by their type or by `restrict`.
// The runtime need not read their subscripts to learn that.
#ifndef STENCIL_PASSES_DESCRIBE_APART_H
#define STENCIL_PASSES_DESCRIBE_APART_H

#include "passes/nest/nest.h"

bool apart_from_writes(struct nest *nest, const struct access *access);

// Whether the check would clear a read whatever its subscripts: by the above, or because the nest
// writes only other members of the same structs.
bool apart_anywhere(struct nest *nest, const struct access *access);

#endif
