// Guesses which of a nest's inputs are the sizes of its grid, and which those of a window.
#ifndef STENCIL_PASSES_DESCRIBE_SIZES_H
#define STENCIL_PASSES_DESCRIBE_SIZES_H

#include "passes/describe/made_up.h"

// Adds the inputs and the cells that a value follows from.
void sizes_add_inputs(struct nest *nest, LLVMValueRef value, value_list *inputs, struct map *seen);

// The first point, where only the inputs of this count are small.
struct sample sizes_sample_short(struct nest *nest, LLVMValueRef count);

// A point in the middle of a row, the loop at `depth`. Of the inputs of the counts, only the one
// that makes the row long is large.
struct sample sizes_sample_long_row(struct nest *nest, int depth);

#endif
