// Plans a row whose points run side by side, one in each lane, through all the branches and loops
// of the body. LLVM vectorises only innermost loops, and turns every test into a mask.
#ifndef STENCIL_PASSES_PLAN_WIDENING_H
#define STENCIL_PASSES_PLAN_WIDENING_H

#include "passes/plan/forks.h"

enum {
  MOST_INTERLEAVED = 4,
  STRIDED_LANES = 8 // more would run out of registers for their addresses
};

// How a value differs between the lanes. A kind is never below those of its operands, but for what
// borders.h shows to be steady.
enum spread {
  SPREAD_NONE,     // one scalar does for all
  SPREAD_POSITION, // it follows from the counters, and the first lane's is also had as a scalar
  SPREAD_DATA
};

struct wide_value {
  enum spread spread;
  bool is_wanted; // as a vector
  bool has_slope; // each lane has so much more than the one before, modulo its width
  int64_t slope;
};

struct wide_access {
  const struct form *step;     // in bytes, from lane to lane
  LIST(struct term) looked_up; // the terms that are not part of the step
  int elements;                // the step, if that is all and shuffles can follow it; or zero
  bool may_be_dense; // the step is all, and is an input that may well be one or two elements
  // How many elements of the step, on either side, the same block loads for certain. Loads of one
  // struct can then share their registers.
  int loaded_before, loaded_after;
  // Stores that together fill the row, by their place in memory. The last makes them all.
  const struct access *const *group;
  bool ends_group;
  int flip; // its one term is a counter with these bits flipped, as in `row[x ^ 3]`; or zero
  // The store of a load, or the reverse, if they keep a sum that can stay in a register for a loop.
  const struct access *partner;
  bool may_be_near;  // it is looked up by position alone, as in `in[x / 2]`
  bool leads_column; // it is the first of its array to go down a long column
};

struct widening {
  struct forks forks;
  struct map values;
  struct wide_access *accesses; // by their index
  int bytes;                    // of a register that each lane takes
  int narrowest;                // of the accesses that move
  bool has_masks;
  bool has_single_lanes; // an access is made lane by lane
  bool has_strides;      // one that is not looked up, in an innermost loop
  bool has_scattered;    // one in an innermost loop, which cannot be dense
  bool may_be_dense;     // some may, and none is scattered
};

// Needs the borders. Null if it cannot be done, and then `why` says so in words for a remark.
struct widening *widening_plan(struct nest *nest, const char **why);

const struct wide_value *widening_of(const struct widening *widening, LLVMValueRef value);

// The name of the intrinsic that this calls, if it works lane by lane; or null.
const char *widening_intrinsic(LLVMValueRef call);

// What a phi takes along an edge of the tree.
LLVMValueRef widening_incoming(const struct nest *nest, LLVMValueRef phi, const struct fork *from);

// What a point ends with for member `index` of the state, as result_state.h counts them; or null.
LLVMValueRef widening_result(const struct nest *nest, int index);

// Its loads give the identity, and each lane then combines what it stores with what is there.
static inline bool widening_is_histogram(const struct array *array) {
  return array->private_index != STENCIL_NONE && array->private_kind != STENCIL_SCRATCH &&
         array->private_kind < STENCIL_FLOAT_ADD;
}

// How many elements change places among each other.
static inline int widening_word(int flip) {
  return 2 << (31 - __builtin_clz((unsigned)flip));
}

// Whether it takes a member out of the two that a call returns, as for a complex product.
static inline bool widening_is_member(LLVMValueRef value) {
  return opcode_of(value) == LLVMExtractValue || opcode_of(value) == LLVMExtractElement;
}

#endif
