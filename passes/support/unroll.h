// Unrolls short loops of a body whose counters have been rewritten.
#ifndef STENCIL_PASSES_SUPPORT_UNROLL_H
#define STENCIL_PASSES_SUPPORT_UNROLL_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// A local array of at most this many elements is worth keeping in registers, even to sort it.
enum { SHORT_ARRAY = 13 };

// Unrolls the inner loops with few trips that hold no long loop and are no axis of a grid, such as
// those over a window or over the parts of a cell. A loop over a short local array may also
// have exits that depend on the data. Returns whether there were any.
bool unroll_short_loops(LLVMValueRef body);

#ifdef __cplusplus
}
#endif
#endif
