// Recognises a loop over a few layers of ghost cells that fills several walls of a grid in turn.
// Each of its points touches the grid from end to end, so no tile in time could hold one.
#ifndef STENCIL_PASSES_DESCRIBE_LAYERS_H
#define STENCIL_PASSES_DESCRIBE_LAYERS_H

#include "passes/nest/nest.h"

// Refuses such a nest within a time loop, so that each wall becomes a nest. Needs the band.
bool layers_check(struct nest *nest);

#endif
