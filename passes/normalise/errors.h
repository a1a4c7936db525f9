// Keeps what a nest does to errno.
//
// A call of math.h that stays in the loop sets it itself. A square root becomes an instruction, and
// a call with invariant arguments moves to the launch site; each leaves a marker where it stood.
#ifndef STENCIL_PASSES_NORMALISE_ERRORS_H
#define STENCIL_PASSES_NORMALISE_ERRORS_H

#include "passes/nest/nest.h"

// void (i32 code): sets errno to the code, unless that is zero.
#define ERROR_MARKER MARKER_PREFIX ".error"
// i32 (T): the code that the call with this result has set, or zero.
#define CODE_MARKER MARKER_PREFIX ".code"

// Before a call of sqrt is replaced.
void errors_mark_root(struct nest *nest, LLVMValueRef call);
// After a call has moved to the entry block from before `place`.
void errors_mark_moved(struct nest *nest, LLVMValueRef call, LLVMValueRef place);
// Removes the markers that turn out to set nothing.
void errors_tidy(struct nest *nest);

// Fills in the nest's `errors` and `orders_errors`.
void errors_find(struct nest *nest);
// Whether it is a marker or a call that may set errno.
bool errors_is_source(const struct nest *nest, LLVMValueRef instruction);

// Whether the file may look at errno after this nest, at the flags, and at either.
bool errors_are_read(const struct nest *nest);
bool errors_flags_are_read(const struct nest *nest);
bool errors_or_flags_are_read(const struct nest *nest);
// Of an instruction that computes a value.
bool errors_may_raise_flags(LLVMValueRef value);
// Sets the nest's `drops_flags` if the file reads the flags, and the body has floating arithmetic
// that nothing needs. It must be asked before a pass deletes that.
void errors_note_unused_arithmetic(struct nest *nest);
// Whether this calls a function that looks at the flags or at errno, or clears the flags.
bool errors_is_inquiry(LLVMValueRef call);

// For a CPU kernel: the variable that its markers set, one marker, and what it does at its end.
LLVMValueRef errors_build_start(const struct nest *nest);
void errors_build_marker(const struct nest *nest, LLVMValueRef variable, LLVMValueRef code);
void errors_build_end(const struct nest *nest, LLVMValueRef variable);

#endif
