#ifndef STENCIL_TARGETS_IR_FAST_MATH_H
#define STENCIL_TARGETS_IR_FAST_MATH_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

// For any instruction. LLVMSetFastMathFlags can only add flags.
void clear_fast_math_flags(LLVMValueRef instruction);

#ifdef __cplusplus
}
#endif
#endif
