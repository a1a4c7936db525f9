// Emits a nest's stencil_nest, for the runtime to read.
#ifndef STENCIL_PASSES_EMIT_DESCRIPTOR_H
#define STENCIL_PASSES_EMIT_DESCRIPTOR_H

#include "passes/kernel/kernels.h"

// Asks for the words that the tables need, and puts the results' state after all of them.
LLVMValueRef descriptor_emit(struct nest *nest, struct kernels *kernels);

#endif
