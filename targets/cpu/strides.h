// LLVM stores every second or third element of a row, as in a red-black sweep, lane by lane, and
// takes even the addresses out of a vector. Stores under a mask are far quicker.
#ifndef STENCIL_TARGETS_CPU_STRIDES_H
#define STENCIL_TARGETS_CPU_STRIDES_H

#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

// In a vectorised kernel, computes each lane of an evenly rising vector from the first. Returns
// whether there were any.
bool strides_simplify_lanes(LLVMBuilderRef builder, LLVMValueRef kernel);

// Where the lanes of a vector of this size are stored a few elements apart, does that under masks.
void strides_mask_stores(LLVMValueRef kernel, unsigned vector_bytes);

LLVM_C_EXTERN_C_END

#endif
