// Finds the instructions that a kernel must copy, and from them the cost of each loop.
#ifndef STENCIL_PASSES_DESCRIBE_NEEDED_H
#define STENCIL_PASSES_DESCRIBE_NEEDED_H

#include "passes/nest/nest.h"

void needed_find(struct nest *nest);

#endif
