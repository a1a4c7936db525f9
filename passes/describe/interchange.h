// In `for each row: for each column`, where only the rows depend on each other, a launch for each
// row would be too small to pay. With the loops interchanged, each column is a point, and keeps its
// order.
#ifndef STENCIL_PASSES_DESCRIBE_INTERCHANGE_H
#define STENCIL_PASSES_DESCRIBE_INTERCHANGE_H

#include "passes/nest/nest.h"

// Of a nest that describing has refused.
bool interchange_may_help(struct nest *nest);

// Of a normalised body, for which that holds. Describing it then shows whether the columns are
// independent.
void interchange_loops(struct nest *nest);

#endif
