// Copies instructions to another function, which may be in another module of the same context.
#ifndef STENCIL_PASSES_SUPPORT_COPIER_H
#define STENCIL_PASSES_SUPPORT_COPIER_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

struct copier {
  struct arena *arena;
  LLVMBuilderRef builder;
  struct map copies; // of values and blocks
  // Gives the stand-in for a value that has no copy yet and is no plain constant.
  LLVMValueRef (*find)(struct copier *copier, LLVMValueRef value);
  bool keeps_metadata;
};

// A `find` for a copy in which any other value stands for itself.
LLVMValueRef copier_keep(struct copier *copier, LLVMValueRef value);

LLVMValueRef copier_value(struct copier *copier, LLVMValueRef value);
// The same, for form_build.
LLVMValueRef copier_callback(void *copier, LLVMValueRef value);
void copier_set(struct copier *copier, LLVMValueRef value, LLVMValueRef copy);

LLVMBasicBlockRef copier_block(const struct copier *copier, LLVMBasicBlockRef block);
// Appends an empty block to stand for `block`.
LLVMBasicBlockRef copier_add_block(struct copier *copier, LLVMBasicBlockRef block);

// Inserts a copy at the builder, with the copies of its operands. A phi gets no incoming values.
LLVMValueRef copier_copy(struct copier *copier, LLVMValueRef instruction);

#endif
