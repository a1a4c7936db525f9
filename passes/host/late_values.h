// Lets host code carry a nest's outputs about while their launch waits, and fetch them only where
// it needs them.
#ifndef STENCIL_PASSES_HOST_LATE_VALUES_H
#define STENCIL_PASSES_HOST_LATE_VALUES_H

#include "passes/nest/nest.h"

// All sites must be in place, and the host code not yet instrumented.
void late_values_fetch(const struct nest *nest);

#endif
