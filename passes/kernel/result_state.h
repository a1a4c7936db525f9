// The state of a nest's results over some points, and how two states combine.
#ifndef STENCIL_PASSES_KERNEL_RESULT_STATE_H
#define STENCIL_PASSES_KERNEL_RESULT_STATE_H

#include "passes/nest/nest.h"

// A state is an array of these, one for each result. In a state that is only partly filled in, the
// other values are null. Values and flags may be vectors, of as many states side by side.
struct partial {
  LLVMValueRef value, flags;
};

// The values and flags of a state by turns, to treat them alike.
static inline LLVMValueRef *result_state_member(struct partial *state, int index) {
  return index % 2 ? &state[index / 2].flags : &state[index / 2].value;
}

struct partial *result_state_new(const struct nest *nest);
struct partial *result_state_identity(const struct nest *nest);
struct partial *result_state_combine(const struct nest *nest, const struct partial *earlier,
                                     const struct partial *later);

// In the words from `first` on.
struct partial *result_state_load(const struct nest *nest, LLVMValueRef words, int first);
void result_state_store(const struct nest *nest, const struct partial *state, LLVMValueRef words,
                        int first);

#endif
