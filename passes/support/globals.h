// A C binding for LLVM's list of the globals that are used.
#ifndef STENCIL_PASSES_SUPPORT_GLOBALS_H
#define STENCIL_PASSES_SUPPORT_GLOBALS_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

// For data that nothing refers to: no pass removes it, and no sanitizer pads it.
void globals_keep(LLVMValueRef variable);

#ifdef __cplusplus
}
#endif
#endif
