// A floating sum or product without a clause is a *serial* result. The points compute its *terms*
// side by side, and its updates are then made one by one, in the original order.
#ifndef STENCIL_PASSES_DESCRIBE_SERIAL_H
#define STENCIL_PASSES_DESCRIBE_SERIAL_H

#include "passes/nest/nest.h"

// Whether each point makes each update at most once, and has other work than that.
bool serial_is_worthwhile(const struct nest *nest, const struct result *result);

// Puts the updates in order, and adds a result for each term.
void serial_add_terms(struct nest *nest, struct result *result);

#endif
