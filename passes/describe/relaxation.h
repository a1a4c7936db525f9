// A *relaxation* keeps the better of an element and a candidate from the same array, as in
// `d[i][j] = min(d[i][j], d[i][k] + d[k][j])`. It reads a row and a column that it also stores to,
// but those stores most likely change nothing. The runtime can check that with a probe.
#ifndef STENCIL_PASSES_DESCRIBE_RELAXATION_H
#define STENCIL_PASSES_DESCRIBE_RELAXATION_H

#include "passes/nest/nest.h"

// If the nest is one, adds the probe that is present where its store changes memory.
void relaxation_find(struct nest *nest);

#endif
