// Makes the arithmetic on 8- and 16-bit data as narrow as its values allow.
#ifndef STENCIL_PASSES_KERNEL_CPU_NARROW_H
#define STENCIL_PASSES_KERNEL_CPU_NARROW_H

#include "passes/support/builder.h"

// On a kernel whose integers may be divided as floating numbers.
#define NARROW_QUOTIENTS "stencil-quotients"

// For a CPU kernel that is about to be vectorised. InstCombine would widen scalars again.
void narrow(LLVMValueRef kernel);

// The quotient of 32-bit integers, or of vectors of them, by way of `real`. A double is exact for
// all operands.
LLVMValueRef narrow_build_quotient(LLVMBuilderRef ir, LLVMOpcode opcode, LLVMValueRef a,
                                   LLVMValueRef b, LLVMTypeRef real);

#endif
