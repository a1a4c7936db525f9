// C bindings for the utilities of LLVM that have none.
#ifndef STENCIL_PASSES_SUPPORT_BRIDGE_H
#define STENCIL_PASSES_SUPPORT_BRIDGE_H

#include <llvm-c/Types.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Runs a pipeline of function passes, even on an `optnone` function.
void bridge_run_passes(LLVMValueRef function, const char *pipeline);
void bridge_remove_unreachable_blocks(LLVMValueRef function);

// In no block, and with no tie to the debug records of the original.
LLVMValueRef bridge_clone(LLVMValueRef instruction);
// Whether nothing in a function's own body keeps it from being inlined.
bool bridge_is_inlinable(LLVMValueRef function);
// `found`, which may be null, is told of each call that the callee brings, but for intrinsics.
bool bridge_inline(LLVMValueRef call, void (*found)(void *context, LLVMValueRef call),
                   void *context);
// The same as LLVM's inliner does it, so that the caller gets what the callee's code needs. A call
// through a pointer is inlined for the case that it leads to `callee`, and stays for any other.
bool bridge_inline_for_good(LLVMValueRef call, LLVMValueRef callee,
                            void (*found)(void *context, LLVMValueRef call), void *context);
// Unless another file may need it.
void bridge_delete_if_unused(LLVMValueRef function);
// An internal copy in the same module, or null if a label's address is taken.
LLVMValueRef bridge_clone_function(LLVMValueRef function);
// Whether a copy of the callee could take its place.
bool bridge_can_copy_callee(LLVMValueRef call);
// Also forgets what was known of the old callee's effects.
void bridge_redirect_call(LLVMValueRef call, LLVMValueRef callee);
// The processor, and the options that decide how arithmetic is compiled.
void bridge_copy_target(LLVMValueRef function, LLVMValueRef host);
bool bridge_is_interposable(LLVMValueRef global);
// Whether LLVM knows the name and the type from the C or C++ library.
bool bridge_is_library_function(LLVMValueRef function);
bool bridge_calls_setjmp(LLVMValueRef function);
// Whether an exception could leave a function, to judge by the attributes of what it calls.
bool bridge_may_throw(LLVMValueRef function);
// Replaces an invoke with a call and a branch.
void bridge_make_call(LLVMValueRef invoke);

// Whether this is an operation of -frounding-math: a constrained one that may ignore exceptions.
bool bridge_only_rounds(LLVMValueRef call);
// Builds the plain operation that gives its result when rounding is to the nearest.
LLVMValueRef bridge_build_unconstrained(LLVMBuilderRef builder, LLVMValueRef call);

// Moves `instruction` and all after it to a new block, which the old one branches to.
LLVMBasicBlockRef bridge_split_block(LLVMValueRef instruction);
void bridge_move_before(LLVMValueRef instruction, LLVMValueRef place);
// The instruction that the builder stands before, or null at the end of a block.
LLVMValueRef bridge_insertion_point(LLVMBuilderRef builder);
// Of a conditional branch's first side.
void bridge_set_unlikely(LLVMValueRef branch);
// Makes a branch or a switch go to another of its successors where it went to `removed`.
void bridge_remove_edges(LLVMValueRef terminator, LLVMBasicBlockRef removed);

// Whether it has no effect and cannot trap, wherever it runs.
bool bridge_is_speculatable(LLVMValueRef instruction);
// Whether two instructions differ only in their operands.
bool bridge_is_same_operation(LLVMValueRef a, LLVMValueRef b);
bool bridge_touches_memory(LLVMValueRef instruction);
// Whether type-based aliasing says that two loads or stores cannot meet.
bool bridge_types_differ(LLVMValueRef a, LLVMValueRef b);
void bridge_drop_poison_flags(LLVMValueRef instruction);
// Removes all metadata and the debug location.
void bridge_drop_metadata(LLVMValueRef instruction);
void bridge_set_pure(LLVMValueRef function);
// Calls to it are kept, and change no memory. They may not return, so that no pass concludes from
// `x / d` that the assert before it, `d != 0`, holds.
void bridge_set_marker(LLVMValueRef function);

// Whether an alloca is part of the fixed frame.
bool bridge_is_static_variable(LLVMValueRef variable);
LLVMValueRef bridge_underlying_object(LLVMValueRef pointer);
// Builds the bytes that a getelementptr adds, as an i64.
LLVMValueRef bridge_build_offset(LLVMBuilderRef builder, LLVMValueRef element);
LLVMValueRef bridge_strip_offsets(LLVMValueRef pointer, LLVMModuleRef module, int64_t *offset);

LLVMMetadataRef bridge_new_access_group(LLVMContextRef context);
// Gives a loop's branch a loop id with these properties.
void bridge_set_loop_properties(LLVMValueRef branch, LLVMMetadataRef *properties, unsigned count);

enum diagnostic_kind { DIAGNOSE_PASSED, DIAGNOSE_MISSED, DIAGNOSE_WARNING, DIAGNOSE_ERROR };

// `location` is a DILocation or null, and `name` is the remark's in an optimisation record.
void bridge_diagnose(enum diagnostic_kind kind, LLVMValueRef function, LLVMMetadataRef location,
                     const char *name, const char *message);

#ifdef __cplusplus
}
#endif
#endif
