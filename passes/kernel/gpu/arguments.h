// The arguments of a sequence's kernel, as in rt/abi/sequence.h. It is built without any, and in
// the end gets those that it uses.
#ifndef STENCIL_PASSES_KERNEL_GPU_ARGUMENTS_H
#define STENCIL_PASSES_KERNEL_GPU_ARGUMENTS_H

#include "passes/kernel/kernels.h"

struct slot {
  int kind, index;
  uint64_t guess;
  LLVMValueRef global, value;
};

// Starts zeroed but for the first three members.
struct arguments {
  struct arena *arena;
  LLVMBuilderRef ir;
  int grid_words; // those of any GPU kernel that follow
  LIST(struct slot) slots;
  LIST(struct stencil_argument) uses;
};

// Arguments of one kind and index share a slot if the `guess` of their values is the same.
LLVMValueRef arguments_get(struct arguments *arguments, enum stencil_argument_kind kind, int owner,
                           int index, uint64_t guess);
LLVMValueRef arguments_grid_word(struct arguments *arguments, int index);

// Replaces the function that is being built. Returns null if it needs too many.
LLVMValueRef arguments_finish(struct arguments *arguments, struct argument_table *table);

#endif
