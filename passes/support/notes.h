// Adds ELF notes to a module. No pass removes them, and no sanitizer pads them.
#ifndef STENCIL_PASSES_SUPPORT_NOTES_H
#define STENCIL_PASSES_SUPPORT_NOTES_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void notes_add_bytes(LLVMModuleRef module, const char *name, const char *bytes, size_t count);
// Its value is the distance from itself to the function, in 32 bits.
void notes_add_distance(const char *name, LLVMValueRef function);

#ifdef __cplusplus
}
#endif
#endif
