// Builds the comparison of a result that may still wait, so that a lower bound can decide it.
#ifndef STENCIL_PASSES_HOST_LATE_TESTS_H
#define STENCIL_PASSES_HOST_LATE_TESTS_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

// How to get a value from a result, by the steps of deliveries_scaled_operand.
struct recipe {
  const struct recipe *earlier; // null for the result itself
  LLVMValueRef value;
  int place;           // of the operand that the earlier gives
  LLVMValueRef factor; // a variable that keeps the other operand, or null if that is at hand
};

// Loads the result from `address`, and follows the recipe.
LLVMValueRef late_tests_fetch(LLVMBuilderRef ir, const struct recipe *recipe, LLVMValueRef address);

// Whether this compares floating values by their order.
bool late_tests_orders(LLVMValueRef instruction);

// The outcome of such a `test`, whose operand `index` is had by the recipe. The builder must be at
// the end of a block.
LLVMValueRef late_tests_build(LLVMBuilderRef ir, LLVMValueRef test, int index,
                              const struct recipe *recipe, LLVMValueRef address);

// Does so for the tests, in the loops of regions, of variables in memory. Those might be results if
// the module `has_growing_cells`, or calls sweeps in another file.
void late_tests_rewrite_loads(struct arena *arena, LLVMModuleRef module, LLVMBuilderRef ir,
                              bool has_growing_cells);

#endif
