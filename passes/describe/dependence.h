// Guesses which loops of a nest are parallel as far as memory goes.
#ifndef STENCIL_PASSES_DESCRIBE_DEPENDENCE_H
#define STENCIL_PASSES_DESCRIBE_DEPENDENCE_H

#include "passes/nest/nest.h"

// Sets `parallel` on each loop, or else says what is in the way. Private arrays count only for the
// loops from depth `private_depth` on.
void dependence_find(struct nest *nest, int private_depth);

#endif
