// Copies a nest's body into a kernel, as the code for one point.
#ifndef STENCIL_PASSES_KERNEL_POINT_H
#define STENCIL_PASSES_KERNEL_POINT_H

#include "passes/kernel/result_state.h"
#include "passes/support/copier.h"

// The kernel's entry block must be finished: invariants and variables go before its terminator.
struct point_builder {
  struct copier copier; // first, for its callback
  struct nest *nest;
  int loops;   // how many of the outer loops make just the point's iteration
  bool on_cpu; // where lifetime markers are kept

  LLVMValueRef (*invariant)(struct point_builder *, LLVMValueRef value);
  // Builds the access. For a load, `stored` is null, and the result has the type that is given.
  LLVMValueRef (*access)(struct point_builder *, const struct access *, LLVMTypeRef type,
                         LLVMValueRef stored);
  // Called, if not null, with the branch back of each inner loop and with each call of math.h.
  void (*annotate)(struct point_builder *, const struct loop *, LLVMValueRef instruction);

  struct map given;          // stand-ins for instructions, for the next point only
  struct map given_words;    // the same, sign-extended, for the terms of addresses
  struct map ends;           // where the copy of each block ends
  LLVMValueRef failure;      // the variable for the point's first failed assert
  LLVMValueRef errors;       // the variable for errors.h, or null if the kernel keeps no errno
  LLVMBasicBlockRef stopped; // where a failure leads, or null
};

// Sets up all but the callbacks.
void point_start(struct point_builder *builder, struct nest *nest, int loops);

// Builds the point with these counters, by depth. Returns the state of that point alone.
struct partial *point_build(struct point_builder *builder, const LLVMValueRef *counters);

// Builds one access of the point, through the callback.
void point_copy_access(struct point_builder *builder, const struct access *access);

// The value of a form at the point that is being built.
LLVMValueRef point_form(struct point_builder *builder, const struct form *form);

// The address of an access at the point that is being built, as an i64.
LLVMValueRef point_address(struct point_builder *builder, const struct access *access);

#endif
