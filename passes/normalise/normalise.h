// The second stage: brings the body into the form that nest.h describes.
#ifndef STENCIL_PASSES_NORMALISE_NORMALISE_H
#define STENCIL_PASSES_NORMALISE_NORMALISE_H

#include "passes/nest/nest.h"

// False if it has recorded a refusal.
bool normalise(struct nest *nest);

#endif
