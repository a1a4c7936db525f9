// Decides how the runtime learns what the compiler cannot know of a nest.
#ifndef STENCIL_PASSES_DESCRIBE_PROBES_H
#define STENCIL_PASSES_DESCRIBE_PROBES_H

#include "passes/nest/nest.h"

// For the counts that vary. This must come before any other slice is taken.
void probes_add_counts(struct nest *nest);

// Makes hazards of the asserts that an inspector can test. The others fail in the kernel.
bool probes_add_hazards(struct nest *nest);

// For the terms and the guards of the accesses.
bool probes_add_accesses(struct nest *nest);

#endif
