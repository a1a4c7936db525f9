// Decides whether a nest's cold paths can be tested before its launch, and are likely to let it
// run.
#ifndef STENCIL_PASSES_DESCRIBE_FORESIGHT_H
#define STENCIL_PASSES_DESCRIBE_FORESIGHT_H

#include "passes/nest/nest.h"

// Both are false if they have recorded a refusal. The second needs the parallel loops.
bool foresight_check(struct nest *nest);
bool foresight_check_updates(struct nest *nest);

// For an accepted nest: a warning about a path that is likely to be taken. It has no name if there
// is none.
struct refusal foresight_warning(struct nest *nest);

#endif
