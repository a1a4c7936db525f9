// LLVM converts a single half with an instruction for four, and the other lanes may then raise any
// floating-point flag.
#ifndef STENCIL_TARGETS_CPU_HALVES_H
#define STENCIL_TARGETS_CPU_HALVES_H

#include <llvm-c/Core.h>

// In an optimised block, makes such conversions strict, so that those lanes are cleared.
void halves_clear_idle_lanes(LLVMBuilderRef builder, LLVMBasicBlockRef block);

#endif
