// A variable that is declared outside the nest, and assigned under a test before it is used, looks
// as if each iteration might use what the one before left in it. Whether one does may follow from
// tests that are the same throughout the nest, or from the test that guards the use.
#ifndef STENCIL_PASSES_NORMALISE_TEMPORARIES_H
#define STENCIL_PASSES_NORMALISE_TEMPORARIES_H

#include "passes/nest/nest.h"

// Unties such uses from earlier iterations, on an assumption. Returns whether there were any.
bool temporaries_untie(struct nest *nest);

#endif
