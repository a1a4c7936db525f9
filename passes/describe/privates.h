// Finds the arrays that every iteration writes, and that yet do not tie the iterations together.
#ifndef STENCIL_PASSES_DESCRIBE_PRIVATES_H
#define STENCIL_PASSES_DESCRIBE_PRIVATES_H

#include "passes/nest/nest.h"

// Marks scratch arrays and arrays of reductions. Returns how deep they let the band be.
int privates_find(struct nest *nest);

#endif
