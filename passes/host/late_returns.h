// A function that returns its nest's result would have to fetch that. So it is inlined into the
// loops that call it, where the result can stay late.
#ifndef STENCIL_PASSES_HOST_LATE_RETURNS_H
#define STENCIL_PASSES_HOST_LATE_RETURNS_H

#include "passes/nest/nest.h"

// Does late_values_fetch in each copy that it makes. The nest's own outputs must not be fetched
// yet, and those of all other nests in its function must be.
void late_returns_inline(struct nest *nest);

#endif
