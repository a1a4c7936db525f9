// Evaluates a nest's integers for made-up inputs that have nothing in common by chance: sizes are
// large and unrelated, arrays are far apart, and what is loaded is a hash of its address. This can
// only suggest; whatever is concluded from it is proved, or checked at the launch.
#ifndef STENCIL_PASSES_DESCRIBE_MADE_UP_H
#define STENCIL_PASSES_DESCRIBE_MADE_UP_H

#include "passes/nest/nest.h"

// Starts zeroed but for the first two members. With seed zero, every input is zero.
struct sample {
  struct nest *nest;
  uint64_t seed;
  int64_t counters[STENCIL_MAX_DEPTH];
  uint64_t point;        // to be raised whenever the counters change
  bool follows_branches; // to the operand that a phi takes, which is otherwise made up
  struct map values;
};

// Makes a value this number: for good if it is invariant, and else at the present point.
void made_up_give(struct sample *sample, LLVMValueRef value, uint64_t number);
// An instruction's result from its first three operands. False for an operation that it lacks.
bool made_up_compute(LLVMValueRef value, const int64_t *in, uint64_t *result);

// Sign-extended.
int64_t made_up_value(struct sample *sample, LLVMValueRef value);
int64_t made_up_form(struct sample *sample, const struct form *form);

#endif
