// Builds interval arithmetic: code that bounds the result of an operation, given bounds on its
// operands.
#ifndef STENCIL_PASSES_KERNEL_INTERVALS_H
#define STENCIL_PASSES_KERNEL_INTERVALS_H

#include "passes/support/builder.h"

// Both ends are included, have the value's type of at most 64 bits, and are signed. So a truth may
// be true if `low` is, and must be if `high` is. An interval that no point reaches may be anything.
struct interval {
  LLVMValueRef low, high;
};

struct interval interval_of_type(LLVMTypeRef type);
struct interval interval_choose(LLVMBuilderRef ir, LLVMValueRef test, struct interval yes,
                                struct interval no);
struct interval interval_join(LLVMBuilderRef ir, struct interval a, struct interval b);
struct interval interval_meet(LLVMBuilderRef ir, struct interval a, struct interval b);

// How many of its operands interval_apply needs, or zero if it does not know the instruction. For
// the flag of an intrinsic that tests for overflow, they are those of the call.
int interval_operands(LLVMValueRef instruction);
// With `trusts_nsw`, it holds only where a sum or a difference with that flag does not overflow.
struct interval interval_apply(LLVMBuilderRef ir, LLVMValueRef instruction, struct interval a,
                               struct interval b, bool trusts_nsw);

// What is left of `a` where a comparison with `b` holds, or fails. `is_first` says which side it
// is.
struct interval interval_restrict(LLVMBuilderRef ir, LLVMValueRef comparison, bool holds,
                                  bool is_first, struct interval a, struct interval b);

#endif
