// Finds the time loops whose launches one GPU kernel could fuse, as in rt/abi/sequence.h.
#ifndef STENCIL_PASSES_PLAN_SEQUENCE_H
#define STENCIL_PASSES_PLAN_SEQUENCE_H

#include "passes/plan/fields.h"

// `loop` stays on the host, and all nests have their plans. If it has a sequence, this gives that
// to the plans of its stages. A nest is in one at most, so inner loops should come first.
void sequence_plan(const struct nest *loop, const struct host_code *code);

#endif
