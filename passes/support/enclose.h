// Puts the markers of a region into IR as clang emits it, where the source has no pragma.
#ifndef STENCIL_PASSES_SUPPORT_ENCLOSE_H
#define STENCIL_PASSES_SUPPORT_ENCLOSE_H

#include <llvm-c/Types.h>

#ifdef __cplusplus
extern "C" {
#endif

// On the call that begins such a region. Nobody has asked for it by name, so it draws no warning.
#define IMPLIED_TAG "stencil.implied"

// Why no code of this function may be enclosed, or null.
const char *enclose_obstacle(LLVMValueRef function);

void enclose_function(LLVMValueRef function);
// The loops of a macro share their place. Of those, it takes the ones that lie within `rank`
// others.
void enclose_loop(LLVMValueRef function, unsigned line, unsigned column, int rank);

#ifdef __cplusplus
}
#endif
#endif
