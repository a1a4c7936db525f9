// LLVM stores every second or third element of a row, as in a red-black sweep, by a scatter, which
// takes each lane and its address out of their registers. Stores under a mask are far quicker.
#ifndef STENCIL_TARGETS_CPU_STRIDES_H
#define STENCIL_TARGETS_CPU_STRIDES_H

#include <llvm-c/Core.h>
#include <stdbool.h>

// In a vectorised kernel. Returns whether there were any.
bool strides_replace_scatters(LLVMBuilderRef builder, LLVMValueRef kernel);

#endif
