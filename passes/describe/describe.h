// The third stage: finds the loops, accesses and results, and what is parallel.
#ifndef STENCIL_PASSES_DESCRIBE_DESCRIBE_H
#define STENCIL_PASSES_DESCRIBE_DESCRIBE_H

#include "passes/nest/nest.h"

// False if it has recorded a refusal. A nest whose only fault is that its points depend on their
// neighbours is refused with `wavefront` set, and is fully described.
bool describe(struct nest *nest);

#endif
