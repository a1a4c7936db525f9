// Which arrays are private to a thread or a piece, and whether they may be.
#ifndef STENCIL_RT_LEGALITY_COVERS_H
#define STENCIL_RT_LEGALITY_COVERS_H

#include "rt/site/launch.h"

// Or null.
const struct stencil_private *covers_find_private(const struct stencil_nest *nest, int array);

// Whether each point writes all the scratch that it reads, first.
PART(privates) bool covers_check(struct launch *launch);

#endif
