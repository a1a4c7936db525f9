// Gives every loop whose trips ScalarEvolution can count the same shape, however it was written:
//
//   header: counter = phi i64 [0, preheader], [counter + 1, latch]     tagged COUNTER_TAG
//           other phis, for what really is carried
//           br (counter < count, unsigned), body, exit
//
// Each induction becomes start + counter * step, and its value after the loop start + count * step.
// So a pointer that an inner loop bumps is an induction of the outer one too. Further exits stay.
#ifndef STENCIL_PASSES_SUPPORT_COUNTERS_H
#define STENCIL_PASSES_SUPPORT_COUNTERS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// No name in C gives a symbol with a hyphen.
#define MARKER_PREFIX "stencil-marker"

#define COUNTER_TAG "stencil.counter"
// void (T): a load is made at another time than in the original; the nest must leave it unwritten.
#define BOUND_MARKER MARKER_PREFIX ".bound"
// void (i1 holds, i32 index): an assert of the nest, or one of the assumptions below.
#define ASSERT_MARKER MARKER_PREFIX ".assert"
enum {
  WRAP_INDEX = -1,    // of a count
  TRAP_INDEX = -2,    // what a sanitizer checks
  COLD_INDEX = -3,    // a cold path is not taken
  FRESH_INDEX = -4,   // a variable was assigned in the iteration that uses it
  ALIGNED_INDEX = -5, // a row whose bytes are swapped starts at a word
  HEAP_INDEX = -6     // an allocation suits the stack
};

void counters_rewrite(LLVMValueRef body);

// Builds the BOUND_MARKER of a load.
void counters_freeze(LLVMBuilderRef builder, LLVMValueRef load);

#ifdef __cplusplus
}
#endif
#endif
