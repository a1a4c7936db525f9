// The stages that a loop goes through, in order. One that returns false has recorded a refusal.
#ifndef STENCIL_PASSES_STAGES_H
#define STENCIL_PASSES_STAGES_H

#include "passes/nest/nest.h"

// Copies a loop of the host, which stays as it is, into the nest's body.
bool outline(struct nest *nest, const struct flow *host_flow, struct flow_loop *loop);

// Brings the body into the shape that nest.h describes.
bool normalise(struct nest *nest);

// Finds the loops, accesses and results, and what is parallel. A nest whose only fault is that its
// points depend on their neighbours is refused with `wavefront` set, and is fully described.
bool describe(struct nest *nest);

// Chooses the order of the loops, the tiles, and what the kernels must copy.
void plan(struct nest *nest);

#endif
