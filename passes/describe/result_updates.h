// Reads how one instruction updates a result. Each function returns whether the update is of its
// kind, and if so sets the result's identity and how it combines.
#ifndef STENCIL_PASSES_DESCRIBE_RESULT_UPDATES_H
#define STENCIL_PASSES_DESCRIBE_RESULT_UPDATES_H

#include "passes/nest/nest.h"

// An operation or an intrinsic that can be reordered.
bool result_updates_read_binary(struct result *result, LLVMValueRef update);

// `any = any || test`, and `|=` on a _Bool.
bool result_updates_read_logical(struct result *result, LLVMValueRef update);

// select(x > m, x, m) in any spelling. The result's predicate says when x is taken.
bool result_updates_read_comparison(struct result *result, LLVMValueRef update);

#endif
