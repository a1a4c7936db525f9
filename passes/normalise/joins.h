// Sums up a select, or a phi that joins branches, from what is known of its alternatives.
#ifndef STENCIL_PASSES_NORMALISE_JOINS_H
#define STENCIL_PASSES_NORMALISE_JOINS_H

#include "passes/nest/nest.h"

// The flow must be reducible. A summary is whatever the caller likes, but equal ones are the same
// pointer. Null means unknown.
struct joiner {
  struct nest *nest;
  const struct flow *flow;
  const void *(*summarise)(struct joiner *joiner, LLVMValueRef value);
  // Of two that differ and are known.
  const void *(*choose)(struct joiner *joiner, LLVMValueRef test, const void *yes, const void *no);
};

// Whether it is a select, or a phi outside the headers of loops.
bool joins_is_join(const struct flow *flow, LLVMValueRef value);
const void *joins_summarise(struct joiner *joiner, LLVMValueRef join);

#endif
