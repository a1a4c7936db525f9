// Decides whether a nest's cold paths, and what normalising has assumed, can be tested before its
// launch, and are likely to let it run.
#ifndef STENCIL_PASSES_DESCRIBE_FORESIGHT_H
#define STENCIL_PASSES_DESCRIBE_FORESIGHT_H

#include "passes/nest/nest.h"

// False if it has recorded a refusal.
bool foresight_check(struct nest *nest);

#endif
