// The slice of a value is what computes it. If that needs only counters, invariants and memory that
// the nest does not write, an inspector can compute the value before the nest runs.
#ifndef STENCIL_PASSES_DESCRIBE_SLICE_H
#define STENCIL_PASSES_DESCRIBE_SLICE_H

#include "passes/nest/nest.h"

struct slice {
  bool inspectable;
  bool reads_memory;
  bool has_floats;
  uint32_t mask; // the depths of the counters that it may depend on
};

struct slice slice_of(struct nest *nest, LLVMValueRef value);

// What a value of an inspectable slice follows from: its operands, and then a phi's tests.
value_list slice_sources(struct nest *nest, LLVMValueRef value);

// The loads in an inspectable slice.
typedef LIST(struct access *) access_list;
access_list slice_loads(struct nest *nest, LLVMValueRef value);

// The nearest tests that hold whenever the block runs, not counting those of rectangular loops.
condition_list slice_conditions(struct nest *nest, LLVMBasicBlockRef block);
// Adds the tests that follow from one, such as both sides of an &&.
void slice_split_condition(struct nest *nest, condition_list *list, struct condition condition);

#endif
