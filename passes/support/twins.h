// Copies a part of a function, so that a test can choose between the two.
#ifndef STENCIL_PASSES_SUPPORT_TWINS_H
#define STENCIL_PASSES_SUPPORT_TWINS_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct twin_block {
  LLVMBasicBlockRef original, copy;
  bool restarts; // where its copy would leave the twin, it goes to the first original
};

// The first block must dominate the others. Fills in their copies, which go on in the originals of
// all other blocks. Returns a branch at the start of the first, for the caller to give a condition:
// if that is false, the twin runs. Null if they cannot be copied.
LLVMValueRef twins_add(struct twin_block *first, int count);

// Makes a block call a copy of its function, with the same arguments, and return what that does.
void twins_hand_over(LLVMBasicBlockRef from, LLVMValueRef copy);

#ifdef __cplusplus
}
#endif
#endif
