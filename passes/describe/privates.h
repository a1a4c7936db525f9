// Finds the arrays that every iteration writes, and that yet do not tie the iterations together.
#ifndef STENCIL_PASSES_DESCRIBE_PRIVATES_H
#define STENCIL_PASSES_DESCRIBE_PRIVATES_H

#include "passes/nest/nest.h"

// Marks scratch arrays and arrays of reductions. Returns how deep they let the band be.
int privates_find(struct nest *nest);

// The operator of the `reduction` that a written array lacks to be one of reductions, or zero.
char privates_missing_clause(struct nest *nest, const struct array *array);

#endif
