// The streaming form of a GPU kernel, for windows in three dimensions: a group marches along z.
#ifndef STENCIL_PASSES_PLANES_H
#define STENCIL_PASSES_PLANES_H

#include "passes/group.h"

void planes_build(struct group *group);

#endif
