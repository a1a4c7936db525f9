// Words the `reduction` clause that would cure a refusal, so that it can be copied as it stands.
#ifndef STENCIL_PASSES_DESCRIBE_ADVICE_H
#define STENCIL_PASSES_DESCRIBE_ADVICE_H

#include "passes/nest/nest.h"

// Both give what follows "add", as "reduction(+ : f[:])". `sign` is the operator.

// For the array of a store.
const char *advice_for_array(const struct nest *nest, char sign, LLVMValueRef store);
// For a scalar that `update` changes. `name` is the user's, or null; with `is_one_of_several`, it
// has the counter of a loop that was unrolled.
const char *advice_for_scalar(const struct nest *nest, char sign, LLVMValueRef update,
                              const char *name, bool is_one_of_several);

#endif
