// Leaves the notes of rt/abi/refused.h.
#ifndef STENCIL_PASSES_EMIT_REFUSED_H
#define STENCIL_PASSES_EMIT_REFUSED_H

#include "passes/nest/nest.h"

// For a loop that has its `refusal`.
void refused_emit(const struct nest *nest);

#endif
