// Rids a nest's body of calls.
#ifndef STENCIL_PASSES_NORMALISE_INLINE_H
#define STENCIL_PASSES_NORMALISE_INLINE_H

#include "passes/nest/nest.h"

// How often the body is simplified, to see where its calls through pointers lead.
enum { INLINE_MAX_ROUNDS = 12 };

// Inlines the functions of this file, and rewrites or drops the calls that need no more than that.
// Sets `changed` if it did anything.
bool inline_resolve(struct nest *nest, bool *changed);

// Turns memcpy and memset into loads and stores. Returns whether there were any.
bool inline_expand_copies(struct nest *nest);

// The call of a block that does nothing but report a failed assert, or null.
LLVMValueRef inline_find_failure(LLVMBasicBlockRef block);

// Replaces each branch to a failed assert with a marker, and drops the branches that C promises are
// not taken.
void inline_mark_asserts(struct nest *nest);

// Whether a nest may hold this call.
bool inline_is_harmless_call(LLVMValueRef call);
// Refuses a nest with any effect but on plain memory.
bool inline_check_effects(struct nest *nest);

// Whether this calls one of the markers that normalising adds.
bool inline_is_marker(LLVMValueRef instruction);
// Into a function that is compiled as `host` is.
bool inline_is_possible(LLVMValueRef call, LLVMValueRef host);

#endif
