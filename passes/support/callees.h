// Recognises the calls and the counters that clang adds to any code, in nests and between them.
#ifndef STENCIL_PASSES_SUPPORT_CALLEES_H
#define STENCIL_PASSES_SUPPORT_CALLEES_H

#include "targets/ir/ir.h"

// Whether a call can be dropped without changing what is computed.
bool callees_is_hint(LLVMValueRef call);
// What _FORTIFY_SOURCE and -fno-builtin leave in the place of the intrinsics.
bool callees_is_library_copy(LLVMValueRef call);
// Whether this reads or writes a counter of a coverage or profile build.
bool callees_is_count(LLVMValueRef instruction);

// Whether it calls malloc or calloc, or is a `new` that C++ lets the compiler leave out.
bool callees_allocates(LLVMValueRef call);
// The same for free and `delete`.
bool callees_frees(LLVMValueRef call);

#endif
