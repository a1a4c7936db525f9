// The first stage: copies a loop of the host, which stays as it is, into the nest's body.
#ifndef STENCIL_PASSES_NORMALISE_OUTLINE_H
#define STENCIL_PASSES_NORMALISE_OUTLINE_H

#include "passes/nest/nest.h"

// False if it has recorded a refusal.
bool outline(struct nest *nest, const struct flow *host_flow, struct flow_loop *loop);

#endif
