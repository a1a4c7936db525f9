// Finds what the scalars that a nest's outermost loop carries amount to.
#ifndef STENCIL_PASSES_DESCRIBE_RESULTS_H
#define STENCIL_PASSES_DESCRIBE_RESULTS_H

#include "passes/nest/nest.h"

// Fills in nest->results, or refuses a scalar that ties the iterations together.
bool results_find(struct nest *nest);

// Whether the results let an only child join its parent in the band.
bool results_allow_band(const struct nest *nest, const struct loop *child);

// Once the band is known: refuses a sum without a clause that would gain nothing in C's order.
bool results_check_serial(struct nest *nest);

// Then adds the flags and the terms to the body, and lays out the state.
void results_finish(struct nest *nest);

#endif
