// A *stream* is the accesses of a loop that lie a constant apart, such as a row and its neighbours.
// LLVM's strength reduction gives each of many such accesses a register of its own, and spills.
#ifndef STENCIL_TARGETS_CPU_STREAMS_H
#define STENCIL_TARGETS_CPU_STREAMS_H

#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

// In the innermost loops of an optimised kernel, makes each address of a vector the sum of its
// stream's start, an offset that all with the same step share, and a constant.
void streams_share_registers(LLVMValueRef kernel);

LLVM_C_EXTERN_C_END

#endif
