// Lets the vectoriser use glibc's vector maths library, which -lm brings in when it is needed.
#ifndef STENCIL_TARGETS_CPU_LIBMVEC_H
#define STENCIL_TARGETS_CPU_LIBMVEC_H

#include "rt/abi/nest.h"

#include <llvm-c/Types.h>

// Before optimising: offers the vector variants of the function's calls, up to the level's width.
void libmvec_offer(LLVMValueRef function, enum stencil_cpu_level level);

// After optimising: makes the calls that stayed scalar go to libm again.
void libmvec_settle(LLVMModuleRef module);

#endif
