// Branches as values.
#ifndef STENCIL_PASSES_SUPPORT_BRANCHES_H
#define STENCIL_PASSES_SUPPORT_BRANCHES_H

#include "passes/support/builder.h"
#include "passes/support/lists.h"

// The terminators that can go to a block, each once.
value_list branches_into(struct arena *arena, LLVMBasicBlockRef block);

// Builds the i1 for "this branch or switch goes to `target`", given a function that builds the
// value that it tests.
LLVMValueRef branches_build_taken(LLVMBuilderRef builder, LLVMValueRef branch,
                                  LLVMBasicBlockRef target,
                                  LLVMValueRef (*build)(void *context, LLVMValueRef value),
                                  void *context);

// Leaving several scopes at once, by goto or return, goes through a switch for each. Some of their
// edges are never taken and yet look like exits of a loop; this removes them. It must follow SROA.
void branches_thread_cleanups(LLVMValueRef function);

// Turns the phis after an `if` with cheap and harmless arms into selects, however many they are;
// SimplifyCFG stops at two, and `if (x > best) best = x, row = i, column = j;` has three. It leaves
// the empty branch behind.
void branches_flatten(LLVMBuilderRef builder, LLVMValueRef function);

// The same for nested arms that hold any number of comparisons and selects, as an unrolled sort
// has.
void branches_flatten_choices(LLVMBuilderRef builder, LLVMValueRef function);

// Rebuilds each conjunction or disjunction whose parts share very many tests as a chain that has
// each test once. The GVN of LLVM 19 follows every path from a branch to a test.
void branches_chain_shared_tests(struct arena *arena, LLVMBuilderRef builder,
                                 LLVMValueRef function);

#endif
