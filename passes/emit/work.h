// A site's estimate of a launch's work, in instructions, before the runtime has looked at it.
#ifndef STENCIL_PASSES_EMIT_WORK_H
#define STENCIL_PASSES_EMIT_WORK_H

#include "passes/kernel/evaluator.h"

// `site` computes the nest's invariants. Each loop of the band must have an iteration.
LLVMValueRef work_build(struct evaluator *site);

// The count of a rectangular loop, or zero if an invariant test keeps the nest from that loop.
LLVMValueRef work_build_count(struct evaluator *site, const struct loop *loop);

#endif
