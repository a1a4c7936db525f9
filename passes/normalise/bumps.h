// Finds the pointers and the indices that branches bump, and that yet advance evenly: by the same
// on each side, or as a test decides that is the same throughout the nest.
#ifndef STENCIL_PASSES_NORMALISE_BUMPS_H
#define STENCIL_PASSES_NORMALISE_BUMPS_H

#include "passes/nest/nest.h"

// Makes plain inductions of them. Returns whether there were any.
bool bumps_rewrite(struct nest *nest);

#endif
