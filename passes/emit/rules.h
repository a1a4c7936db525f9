// Derives the rules of rt/abi/magnitudes.h from a nest's body.
#ifndef STENCIL_PASSES_EMIT_RULES_H
#define STENCIL_PASSES_EMIT_RULES_H

#include "passes/kernel/words.h"

typedef LIST(struct stencil_rule) rule_list;

// `entries` has the index of each access in the descriptor. There are no rules if one point may
// read what another stores, or if they would be too many.
rule_list rules_derive(struct nest *nest, const struct words *words, const int *entries);

#endif
