// Emits the tables of rt/abi/sequence.h.
#ifndef STENCIL_PASSES_EMIT_SEQUENCES_H
#define STENCIL_PASSES_EMIT_SEQUENCES_H

#include "passes/kernel/kernels.h"

// For a nest's `sequence_owner`; null if it is in no sequence.
LLVMValueRef sequences_anchor(const struct nest *nest);
// Makes that point to this descriptor, if the nest is the owner.
void sequences_set_anchor(const struct nest *nest, LLVMValueRef descriptor);

// One struct stencil_sequence for each kind of image.
LLVMValueRef sequences_emit(const struct nest *owner, const struct kernels *kernels);
// False if a fault has left a stage without its descriptor.
bool sequences_has_all_sites(const struct nest *owner);

#endif
